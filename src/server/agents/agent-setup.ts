import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { Alarm, type Clock, within } from '@/common/clock';
import { keepTail } from '@/common/output-tail';
import { type Actor, requireRole } from '@/domain/access';
import { type Agent, type AgentKind, isBuiltIn } from '@/domain/agent';
import { AppError, messageOf } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import type { Host, Launch } from '@/host/host';
import { adapterFor } from '../acp/adapters/adapter-for';
import { AgentConnection } from '../acp/agent-connection';
import type { Db } from '../db/database';
import { readSandboxSettings } from '../sandbox/sandbox-state';
import { type AgentRow, type Agents, findAgent, type LaunchPlan } from './agents';
import { builtInOf } from './catalogue';
import { setModelAndReadOffer } from './offered-controls';
import { problemOf } from './problem';
import type { Programs } from './programs';
import { sandboxAccess } from './sandbox-access';

const PROGRESS_MS = 700;
/** Agents list their commands just after a conversation has opened. A built-in one does; another may have none. */
const commandsWaitMs = (kind: AgentKind) => (isBuiltIn(kind) ? 10_000 : 500);

/** Gets an agent ready to use: installs it, and checks that it starts and is signed in. */
export class AgentSetup {
  constructor(private readonly deps: { db: Db; agents: Agents; programs: Programs; host: Host; clock: Clock }) {}

  /** Returns once the install has begun. Its progress and result arrive as events. */
  async install(actor: Actor, id: string) {
    requireRole(actor, 'owner');
    const { db, agents } = this.deps;
    const agent = await findAgent(db, { projectId: actor.projectId, id });
    const builtIn = builtInOf(agent.kind);
    if (!builtIn)
      throw new AppError(
        'precondition',
        phrase`${agent.name} is not a built-in agent, so Taskproof cannot install it.`,
      );
    if (agents.installs.has(agent.kind)) return;

    agents.installs.set(agent.kind, builtIn.package);
    void this.download(agent, builtIn.package)
      .then(
        () => agents.report(agent, null),
        (error) => agents.report(agent, { kind: 'error', message: `The install failed: ${messageOf(error)}` }),
      )
      .finally(() => agents.installs.delete(agent.kind))
      .then(() => agents.republish(agent.kind))
      // The database is away, or the server is stopping: the next snapshot shows how things stand.
      .catch(() => {});
    await agents.republish(agent.kind);
  }

  /** Opens an empty conversation in a scratch folder, and learns what the agent offers. No prompt is sent. */
  async check(actor: Actor, id: string): Promise<Agent> {
    requireRole(actor, 'owner');
    const { db, agents } = this.deps;
    const key = { projectId: actor.projectId, id };
    const { isOn: sandboxed } = await readSandboxSettings(db, actor.projectId);
    const plan = await agents.launchPlan(key, { sandboxed });
    const problem = await (sandboxed ? this.tryInSandbox(plan, actor.userId) : this.tryOnServer(plan));
    await agents.report(plan.agent, problem?.isPersonal ? null : problem);
    const agent = agents.view(await findAgent(db, key));
    return problem?.isPersonal ? { ...agent, state: problem.kind, detail: problem.message } : agent;
  }

  /** The same check without a sandbox, whatever the project uses. */
  async worksOnServer(plan: LaunchPlan) {
    const problem = await this.tryOnServer(plan);
    await this.deps.agents.report(plan.agent, problem);
    return problem === null;
  }

  private async tryOnServer(plan: LaunchPlan) {
    const cwd = await mkdtemp(join(tmpdir(), 'taskproof-check-'));
    const place = { workspace: null, cwd, env: plan.env };
    return this.tryStart(plan, place).finally(() => rm(cwd, { recursive: true, force: true }));
  }

  private async tryInSandbox(plan: LaunchPlan, userId: string) {
    const access = await sandboxAccess(this.deps, plan, userId);
    return this.deps.host.accounts.inEmptySandbox(plan.agent.projectId, (workspace) =>
      this.tryStart(plan, { ...access, workspace, cwd: workspace.folder }),
    );
  }

  private async tryStart(plan: LaunchPlan, place: Omit<Launch, 'projectId' | 'purpose' | 'argv'>) {
    const { host, clock, agents } = this.deps;
    const child = await host.launch({ ...place, projectId: plan.agent.projectId, purpose: 'agent', argv: plan.argv });
    const adapter = adapterFor(plan.agent.kind, clock);
    let onCommands = () => {};
    const commandsListed = new Promise<void>((resolve) => {
      onCommands = resolve;
    });
    const connection = new AgentConnection(child, adapter, clock, {
      update({ sessionUpdate }) {
        if (sessionUpdate === 'available_commands_update') onCommands();
      },
      requestPermission: async () => null,
      requestForm: async () => ({ action: 'cancel' }),
    });
    try {
      await connection.open(place.cwd, null, null);
      if (connection.controls.commands.length === 0)
        await within(clock, commandsWaitMs(plan.agent.kind), commandsListed, () => {});
      await agents.rememberControls(plan.agent, (await setModelAndReadOffer(connection, plan.agent.model)).controls);
      return null;
    } catch (error) {
      return problemOf(error, plan);
    } finally {
      await child.end();
    }
  }

  /** Installs beside the final folder and then renames, so that half an install is never found. */
  private async download(agent: AgentRow, npmPackage: string) {
    const { agents, programs, host, clock } = this.deps;
    const folder = programs.installFolder(agent.kind);
    const draft = `${folder}.new`;
    await rm(draft, { recursive: true, force: true });
    await mkdir(draft, { recursive: true });
    const npm = await host.launch({
      projectId: agent.projectId,
      workspace: null,
      purpose: 'other',
      argv: ['npm', 'install', '--prefix', draft, '--no-audit', '--no-fund', '--loglevel=http', npmPackage],
      cwd: draft,
      env: programs.environment({ kind: 'custom', envNames: ['npm_config_*', 'NPM_CONFIG_*'] }),
    });
    npm.stdout.resume();
    const lastWords = keepTail(npm.stderr);
    const nextReport = new Alarm(clock);
    let downloads = 0;
    createInterface({ input: npm.stderr }).on('line', (line) => {
      if (!line.startsWith('npm http')) return;
      agents.installs.set(agent.kind, `${npmPackage} · ${++downloads} fetched`);
      if (nextReport.isSet) return;
      nextReport.set(PROGRESS_MS, () => agents.republish(agent.kind).catch(() => {}));
    });
    const code = await npm.exited;
    nextReport.clear();
    if (code !== 0) throw new Error(lastWords().replace(/^npm http.*\n?/gm, '') || 'npm was stopped.');
    await rm(folder, { recursive: true, force: true });
    await rename(draft, folder);
  }
}
