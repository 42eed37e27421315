import type { Logger } from 'pino';
import { Alarm, type Clock } from '@/common/clock';
import { KeyedQueue } from '@/common/keyed-queue';
import { type Actor, type Person, refuseToken, requireRole } from '@/domain/access';
import { type Agent, builtInKinds, isBuiltIn } from '@/domain/agent';
import type { AccessSource, AccountAddress, AgentAccess } from '@/domain/agent-account';
import { AppError } from '@/domain/error';
import type { AccountRef, Host } from '@/host/host';
import type { EventLog } from '../live/event-log';
import { listRepositories } from '../workspaces/repositories';
import { Terminal } from '../workspaces/terminal';
import type { Agents } from './agents';
import { secretLookingNames, usedKeyVariables, withoutKeys } from './api-keys';
import { catalogue } from './catalogue';
import type { Programs } from './programs';

/** Ends a sign-in whose tab was closed. The providers' codes have run out by then. */
const SIGN_IN_MS = 20 * 60_000;

interface Deps {
  log: EventLog;
  host: Host;
  clock: Clock;
  logger: Logger;
  agents: Agents;
  programs: Programs;
}

interface SignIn {
  terminal: Terminal;
  deadline: Alarm;
}

const keyOf = ({ projectId, userId }: Pick<Person, 'projectId' | 'userId'>) => `${projectId} ${userId}`;

function sourceOf(accounts: AgentAccess['accounts'], hasKey: boolean): AccessSource {
  if (accounts?.me) return 'own_account';
  if (accounts?.project) return 'project_account';
  return hasKey ? 'api_key' : 'none';
}

function authorize(actor: Actor, { kind, holder }: AccountAddress) {
  requireRole(actor, holder === 'me' ? 'member' : 'owner');
  refuseToken(actor, 'sign in to an agent, or out of one');
  const account: AccountRef = { projectId: actor.projectId, userId: holder === 'me' ? actor.userId : null, kind };
  return { key: keyOf(actor), account };
}

/** The sign-ins that sandboxed agents use: each person's own, and the project's. */
export class AgentAccounts {
  /** By person. Each has one at a time, which nobody else can reach. */
  private readonly signIns = new Map<string, SignIn & AccountAddress>();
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

  /** Starts the agent's own sign-in command, in place of any that this person had open. */
  async startSignIn(actor: Actor, address: AccountAddress) {
    const { key, account } = authorize(actor, address);
    const { host, programs, clock } = this.deps;
    const program = programs.sandboxedSignIn(address.kind);
    if (!program) {
      throw new AppError('precondition', `${catalogue[address.kind].name} is not installed. Install it in Settings.`);
    }
    await this.queue.run(key, async () => {
      await this.close(key);
      const terminal = new Terminal(
        (onOutput) => host.accounts.signIn(account, program, onOutput),
        () => {},
      );
      const deadline = new Alarm(clock);
      deadline.set(SIGN_IN_MS, () => terminal.close());
      this.signIns.set(key, { ...address, terminal, deadline });
    });
  }

  terminal(actor: Actor, address: AccountAddress) {
    const signIn = this.find(authorize(actor, address).key, address);
    if (!signIn) throw new AppError('not_found', 'This sign-in is no longer open. Start it again.');
    return signIn.terminal;
  }

  /** Ends the command. What it has saved stays. */
  endSignIn(actor: Actor, address: AccountAddress) {
    const { key, account } = authorize(actor, address);
    return this.queue.run(key, async () => {
      if (this.find(key, address)) await this.close(key);
      return { isSignedIn: await this.deps.host.accounts.isSignedIn(account) };
    });
  }

  signOut(actor: Actor, address: AccountAddress) {
    const { key, account } = authorize(actor, address);
    return this.queue.run(key, async () => {
      if (this.find(key, address)) await this.close(key);
      await this.deps.host.accounts.signOut(account);
    });
  }

  private find(key: string, { kind, holder }: AccountAddress) {
    const signIn = this.signIns.get(key);
    return signIn?.kind === kind && signIn.holder === holder ? signIn : undefined;
  }

  private async close(key: string) {
    const signIn = this.signIns.get(key);
    this.signIns.delete(key);
    signIn?.deadline.clear();
    await signIn?.terminal.close();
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
