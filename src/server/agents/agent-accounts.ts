import type { Logger } from 'pino';
import { Alarm, type Clock } from '@/common/clock';
import { KeyedQueue } from '@/common/keyed-queue';
import { type Actor, type Person, refuseToken, requireRole } from '@/domain/access';
import { type Agent, builtInKinds, isBuiltIn } from '@/domain/agent';
import type { AccessSource, AgentAccess, SignInFrame, SignInMethod } from '@/domain/agent-account';
import type { AccountAddress, SignInAddress, StartSignInInput } from '@/domain/agent-account-input';
import { AppError } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import type { AccountRef, Host } from '@/host/host';
import type { EventLog } from '../live/event-log';
import type { FollowOptions } from '../live/follow';
import { listRepositories } from '../workspaces/repositories';
import { Terminal } from '../workspaces/terminal';
import type { AgentSetup } from './agent-setup';
import type { Agents } from './agents';
import { secretLookingNames, usedKeyVariables, withoutKeys } from './api-keys';
import { catalogue } from './catalogue';
import { LinkSignIn } from './link-sign-in';
import type { Programs } from './programs';
import { saysSignedOut, serverSignInMethods, startServerSignIn } from './server-sign-in';

/** Ends a sign-in whose tab was closed. The providers' codes have run out by then. */
const SIGN_IN_MS = 20 * 60_000;

interface Deps {
  log: EventLog;
  host: Host;
  clock: Clock;
  logger: Logger;
  agents: Agents;
  agentSetup: AgentSetup;
  programs: Programs;
}

interface SignIn {
  subject: string;
  process: Terminal | LinkSignIn;
  deadline: Alarm;
}

const keyOf = ({ projectId, userId }: Pick<Person, 'projectId' | 'userId'>) => `${projectId} ${userId}`;

function sourceOf(accounts: AgentAccess['accounts'], hasKey: boolean): AccessSource {
  if (accounts?.me) return 'own_account';
  if (accounts?.project) return 'project_account';
  return hasKey ? 'api_key' : 'none';
}

function authorize(actor: Actor, { holder }: SignInAddress) {
  requireRole(actor, holder === 'me' ? 'member' : 'owner');
  refuseToken(actor, phrase`sign in to an agent, or out of one`);
  return actor;
}

const accountOf = ({ projectId, userId }: Person, { kind, holder }: AccountAddress): AccountRef => ({
  projectId,
  userId: holder === 'me' ? userId : null,
  kind,
});

const subjectOf = (address: SignInAddress) =>
  `${address.holder} ${address.holder === 'server' ? address.agentId : address.kind}`;

/** The sign-ins that agents use: in a sandbox each person's own and the project's, and outside one the server's. */
export class AgentAccounts {
  /** By person. Each has one at a time, which nobody else can reach. */
  private readonly signIns = new Map<string, SignIn>();
  private readonly queue = new KeyedQueue();

  constructor(private readonly deps: Deps) {
    deps.log.after('stopped_working', (person) => {
      this.queue
        .run(keyOf(person), () => this.removeAccountsOf(person))
        .catch((error) => deps.logger.error({ err: error }, 'Could not delete a former member’s agent accounts'));
    });
  }

  async list(actor: Actor) {
    requireRole(actor, 'viewer');
    const { log, agents } = this.deps;
    const repositories = await listRepositories(log.db, actor.projectId);
    const usable = (await agents.list(actor)).filter(({ kind, enabled }) => enabled && kind !== 'demo');
    // A secret variable has no value here, and reaches no agent.
    const fromRepositories = repositories.flatMap(({ variables }) =>
      secretLookingNames(Object.fromEntries(variables.map(({ name, value }) => [name, value ?? undefined]))),
    );
    return Promise.all(usable.map((agent) => this.accessOf(actor, agent, fromRepositories)));
  }

  /** The ways to sign a profile in on the server. It may have to be started to learn them. */
  async methods(actor: Actor, agentId: string): Promise<SignInMethod[]> {
    const person = authorize(actor, { holder: 'server', agentId });
    const methods = await serverSignInMethods(this.deps, await this.planOf(person, agentId));
    return methods.map(({ id, name, description, type }) => ({ id, name, description, type }));
  }

  /** Starts the agent's own way of signing in, in place of any that this person had open. */
  async startSignIn(actor: Actor, input: StartSignInInput) {
    const person = authorize(actor, input);
    const key = keyOf(person);
    await this.queue.run(key, async () => {
      await this.close(key);
      const process =
        input.holder === 'server'
          ? await startServerSignIn(this.deps, await this.planOf(person, input.agentId), input.methodId)
          : this.startInSandbox(accountOf(person, input));
      const deadline = new Alarm(this.deps.clock);
      deadline.set(SIGN_IN_MS, () => process.close());
      this.signIns.set(key, { subject: subjectOf(input), process, deadline });
    });
  }

  follow(actor: Actor, address: SignInAddress, options: FollowOptions): AsyncIterable<SignInFrame> {
    return this.require(actor, address).follow(options);
  }

  terminal(actor: Actor, address: SignInAddress) {
    const process = this.require(actor, address);
    if (process instanceof Terminal) return process;
    throw new AppError('precondition', phrase`This sign-in has no terminal. Open its link instead.`);
  }

  /** Ends the command. What it has saved stays. */
  endSignIn(actor: Actor, address: SignInAddress) {
    const person = authorize(actor, address);
    const key = keyOf(person);
    return this.queue.run(key, async () => {
      const process = this.find(key, address);
      if (process) await this.close(key);
      if (address.holder !== 'server') {
        return { isSignedIn: await this.deps.host.accounts.isSignedIn(accountOf(person, address)) };
      }
      if (process instanceof LinkSignIn && !process.isSignedIn) return { isSignedIn: false };
      const plan = await this.planOf(person, address.agentId);
      if (await saysSignedOut(this.deps, plan)) return { isSignedIn: false };
      return { isSignedIn: await this.deps.agentSetup.worksOnServer(plan) };
    });
  }

  signOut(actor: Actor, address: AccountAddress) {
    const person = authorize(actor, address);
    const key = keyOf(person);
    return this.queue.run(key, async () => {
      if (this.find(key, address)) await this.close(key);
      await this.deps.host.accounts.signOut(accountOf(person, address));
    });
  }

  private planOf({ projectId }: Person, id: string) {
    return this.deps.agents.launchPlan({ projectId, id });
  }

  private startInSandbox(account: AccountRef) {
    const { host, programs } = this.deps;
    const program = programs.sandboxedSignIn(account.kind);
    if (!program) {
      throw new AppError(
        'precondition',
        phrase`${catalogue[account.kind].name} is not installed. Install it in Settings.`,
      );
    }
    return new Terminal(
      (onOutput) => host.accounts.signIn(account, program, onOutput),
      () => {},
    );
  }

  private find(key: string, address: SignInAddress) {
    const signIn = this.signIns.get(key);
    return signIn?.subject === subjectOf(address) ? signIn.process : undefined;
  }

  private require(actor: Actor, address: SignInAddress) {
    const process = this.find(keyOf(authorize(actor, address)), address);
    if (!process) throw new AppError('not_found', phrase`This sign-in is no longer open. Start it again.`);
    return process;
  }

  private async close(key: string) {
    const signIn = this.signIns.get(key);
    this.signIns.delete(key);
    signIn?.deadline.clear();
    await signIn?.process.close();
  }

  private async removeAccountsOf(person: Pick<Person, 'projectId' | 'userId'>) {
    await this.close(keyOf(person));
    for (const kind of builtInKinds) await this.deps.host.accounts.signOut({ ...person, kind });
  }

  private async accessOf(person: Person, agent: Agent, fromRepositories: string[]): Promise<AgentAccess> {
    const { host, programs } = this.deps;
    const { projectId, userId } = person;
    const { id, name, kind } = agent;
    const env = programs.environment(agent);
    const withheldKeys = usedKeyVariables(env);
    const accounts = isBuiltIn(kind)
      ? {
          kind,
          isInstalled: programs.sandboxedSignIn(kind) !== null,
          me: await host.accounts.isSignedIn({ projectId, userId, kind }),
          project: await host.accounts.isSignedIn({ projectId, userId: null, kind }),
        }
      : null;
    return {
      id,
      name,
      source: sourceOf(accounts, withheldKeys.length > 0),
      accounts,
      withheldKeys,
      exposedVariables: [...new Set([...secretLookingNames(withoutKeys(env)), ...fromRepositories])].sort(),
    };
  }
}
