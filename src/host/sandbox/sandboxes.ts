import { mkdir } from 'node:fs/promises';
import { basename, join, relative } from 'node:path';
import { PassThrough } from 'node:stream';
import { finished } from 'node:stream/promises';
import { systemClock, within } from '@/common/clock';
import type { Environment } from '@/common/environment';
import { installation } from '@/common/installation';
import { keepTail } from '@/common/output-tail';
import { loopbackPorts } from '@/domain/network-address';
import { isWithin } from '@/domain/paths';
import { describeRefusal, type NetworkRefusal } from '@/domain/sandbox';
import { planSignIn, type SignInPlan } from '../accounts/sign-in-files';
import type { HostProcess, HostServer, HostTerminal, Launch, SandboxPolicy, WorkspaceRef } from '../host';
import type { Layout } from '../layout';
import { fetchThrough } from '../network/fetch-through';
import { createGateway } from '../network/gateway';
import type { NetworkRules } from '../network/rules';
import type { Supervisor } from '../process/supervisor';
import { Bubblewrap } from './bubblewrap';
import { sandboxEnvironment } from './environment';
import { Inbound } from './inbound';
import { explainMissingPath } from './missing-path';
import { read, readIfThere, write } from './mounts';
import {
  ACCOUNT_FOLDER,
  CONTROL_SOCKET,
  GATEWAY_SOCKET,
  INBOUND_SOCKET,
  PACKAGE_CACHE,
  REPORT_FOLDER,
  SANDBOX_HOME,
} from './paths';
import type { SandboxPlanner } from './sandbox-plan';
import { SandboxSockets } from './sandbox-sockets';

const BRIDGE_ARGV = [process.execPath, '--max-semi-space-size=1', '--single-threaded', installation.bridge];
const GRACE_MS = 2000;
/** How many different refusals one program is told of. */
const TOLD_REFUSALS = 20;

interface SandboxDeps {
  layout: Layout;
  policy: SandboxPolicy;
  planner: SandboxPlanner;
  supervisor: Supervisor;
  env: Environment;
}

type Start = 'program' | 'terminal' | 'sign_in';

/** A port of the sandbox, and the socket through which the host reaches it. */
interface ServedPort {
  port: number;
  socket: string;
}

interface RunningProgram {
  workspaceId: string;
  accountFolder: string | undefined;
}

function signInPlanOf({ agentKind, account }: Launch, start: Start): SignInPlan {
  if (!agentKind) return { env: {} };
  if (start === 'sign_in') return planSignIn(agentKind, 'signing_in');
  return planSignIn(agentKind, account ? 'account' : 'none');
}

/** Starts each program of a sandboxed workspace in a sandbox of its own, which ends when that program does. */
export class Sandboxes {
  private readonly bubblewrap: Bubblewrap;
  private readonly sockets: SandboxSockets;
  private readonly running = new Map<HostProcess | HostTerminal, RunningProgram>();

  constructor(private readonly deps: SandboxDeps) {
    this.bubblewrap = new Bubblewrap(deps.env);
    this.sockets = new SandboxSockets(deps.layout.temporary);
  }

  problem() {
    return this.bubblewrap.problem();
  }

  forgetRepository(repository: string) {
    this.deps.planner.forgetRepository(repository);
  }

  /** What the sandbox has to say, such as why it refused a host, is added to the program's standard error. */
  async launch(launch: Launch, workspace: WorkspaceRef, served?: ServedPort): Promise<HostProcess> {
    const stderr = new PassThrough();
    const tell = (text: string) => stderr.writable && stderr.write(`${text}\n`);
    const sandbox = await this.prepare(launch, workspace, 'program', tell, served);
    const child = await this.deps.supervisor.launch(sandbox.program).catch(sandbox.closeAndRethrow);
    const lastWords = keepTail(child.stderr);
    child.stderr.pipe(stderr, { end: false });

    const exited = child.exited.then(async (code) => {
      sandbox.close();
      // Nothing in the sandbox is left to hold the pipe, but a caller that does not read could.
      await within(systemClock, GRACE_MS, finished(child.stderr), () => {}).catch(() => {});
      child.stderr.unpipe(stderr);
      const hint = code === 0 ? null : explainMissingPath(lastWords(), sandbox.mounts);
      stderr.end(hint ? `${hint}\n` : undefined);
      return code;
    });
    return this.track(launch, workspace, {
      stdin: child.stdin,
      stdout: child.stdout,
      stderr,
      exited,
      async end() {
        if (sandbox.askToEnd()) await within(systemClock, GRACE_MS, child.exited, () => null);
        await child.end();
        await exited;
      },
    });
  }

  async serve(launch: Launch, workspace: WorkspaceRef, port: number): Promise<HostServer> {
    const inbound = new Inbound();
    const close = () => inbound.close();
    const socket = await this.sockets.listen(inbound.server);
    const program = await this.launch(launch, workspace, { port, socket }).catch((error) => {
      close();
      throw error;
    });
    program.exited.then(close, close);
    return { ...program, port, connect: () => inbound.connect() };
  }

  terminal(launch: Launch, workspace: WorkspaceRef, onOutput: (text: string) => void) {
    return this.startTerminal(launch, workspace, 'terminal', onOutput);
  }

  /** A terminal for an agent's sign-in command, in a workspace that nothing else uses. */
  signIn(launch: Launch, workspace: WorkspaceRef, onOutput: (text: string) => void) {
    return this.startTerminal(launch, workspace, 'sign_in', onOutput);
  }

  /** For the workspace's worker, which has no network, and keeps what an archive saves. */
  async confineWorker(workspace: WorkspaceRef, argv: string[], env: Environment) {
    const { layout, planner } = this.deps;
    const { store, incoming } = layout.sandboxOf(workspace);
    // A workspace without checkouts is checked on a plain copy, which the copy's worker makes.
    const original = workspace.scratchOf && workspace.repositories.length === 0 ? [workspace.scratchOf.folder] : [];
    const { mounts } = await planner.plan(workspace, [write(store), read(incoming), ...readIfThere(original)]);
    return { argv: await this.bubblewrap.command(mounts, argv), env: this.environment(env, false) };
  }

  fetch(workspace: WorkspaceRef, url: string, signal: AbortSignal) {
    return fetchThrough({ rules: this.rulesFor(workspace, () => {}), env: this.deps.env }, url, signal);
  }

  endAll(workspaceId: string) {
    return this.endWhere((program) => program.workspaceId === workspaceId);
  }

  endUsersOf(accountFolder: string) {
    return this.endWhere((program) => program.accountFolder === accountFolder);
  }

  close() {
    return this.sockets.close();
  }

  private async endWhere(matches: (program: RunningProgram) => boolean) {
    const matching = [...this.running].filter(([, program]) => matches(program));
    await Promise.all(matching.map(([program]) => program.end()));
  }

  private async startTerminal(
    launch: Launch,
    workspace: WorkspaceRef,
    start: Start,
    onOutput: (text: string) => void,
  ): Promise<HostTerminal> {
    const withType = { ...launch, env: { ...launch.env, TERM: 'xterm-256color' } };
    const sandbox = await this.prepare(withType, workspace, start, (text) => onOutput(`\r\n${text}\r\n`));
    const terminal = await this.deps.supervisor
      .launchTerminal(sandbox.program, onOutput)
      .catch(sandbox.closeAndRethrow);
    return this.track(launch, workspace, { ...terminal, exited: terminal.exited.finally(sandbox.close) });
  }

  private track<Program extends HostProcess | HostTerminal>(
    { account }: Launch,
    { id }: WorkspaceRef,
    program: Program,
  ) {
    this.running.set(program, { workspaceId: id, accountFolder: account && this.deps.layout.account(account) });
    const forget = () => this.running.delete(program);
    program.exited.then(forget, forget);
    return program;
  }

  private environment(env: Environment, hasPackageCache: boolean) {
    const { env: serverEnv, planner } = this.deps;
    return sandboxEnvironment(env, { serverEnv, serverHome: planner.serverHome, hasPackageCache });
  }

  private rulesFor(workspace: WorkspaceRef, onRefusal: (refusal: NetworkRefusal) => void): NetworkRules {
    const { policy } = this.deps;
    const told = new Set<string>();
    return {
      read: () => policy.settingsOf(workspace.projectId),
      ask: (destination, signal) => policy.ask(workspace, destination, signal),
      refused(refusal) {
        if (told.has(refusal.destination) || told.size >= TOLD_REFUSALS) return;
        told.add(refusal.destination);
        policy.refused(workspace, refusal);
        onRefusal(refusal);
      },
    };
  }

  private async prepare(
    launch: Launch,
    workspace: WorkspaceRef,
    start: Start,
    tell: (text: string) => void,
    served?: ServedPort,
  ) {
    const { layout, planner, env: serverEnv } = this.deps;
    const { projectId, purpose, argv, cwd, tools, account, providerKeys, readable = [], reportFiles = [] } = launch;
    const signIn = signInPlanOf(launch, start);
    const mountAccount = signIn.isReadOnly ? read : write;
    // An agent could otherwise put a package of its own making where a check's set-up would find it.
    const hasPackageCache =
      purpose !== 'check' && start !== 'sign_in' && !workspace.scratchOf && !workspace.holdsForkCode;
    const cache = layout.packageCache(projectId);
    if (hasPackageCache) await mkdir(cache, { recursive: true });
    // Made now, because a file that is attached later can appear only in a folder that is already mounted.
    const attachments = layout.attachmentsOf(workspace);
    const isChat = purpose === 'agent' && tools !== undefined;
    if (isChat) await mkdir(attachments, { recursive: true });
    const extra = [
      ...(isChat ? [read(attachments)] : []),
      ...(hasPackageCache ? [write(cache, PACKAGE_CACHE)] : []),
      ...(account ? [mountAccount(layout.account(account), ACCOUNT_FOLDER)] : []),
      ...readIfThere(readable),
      ...reportFiles.map((file) => write(file, join(REPORT_FOLDER, basename(file)))),
    ];
    const { settings, mounts } = await planner.plan(workspace, extra, purpose === 'agent' ? argv : []);

    const rules = this.rulesFor(workspace, (refusal) => {
      tell(describeRefusal(refusal));
      launch.onNetworkRefusal?.(refusal);
    });
    const gateway = createGateway({ rules, env: serverEnv, tools, providerKeys });
    const control = await this.sockets.openControl({
      argv,
      cwd,
      env: { ...this.environment(launch.env, hasPackageCache), ...signIn.env },
      signIn: signIn.orders,
      servedPort: served?.port,
      tunnels: loopbackPorts(settings.allowedHosts),
      // So that a mounted ~/.npmrc is found under the sandbox's own HOME.
      links: settings.mounts
        .filter((path) => isWithin(planner.serverHome, path))
        .map((target) => ({ path: join(SANDBOX_HOME, relative(planner.serverHome, target)), target })),
    });
    const close = () => {
      control.hangUp();
      gateway.close();
    };
    const closeAndRethrow = (error: unknown) => {
      close();
      throw error;
    };
    try {
      const sockets = [
        read(await this.sockets.listen(gateway.server), GATEWAY_SOCKET),
        read(control.path, CONTROL_SOCKET),
        ...(served ? [read(served.socket, INBOUND_SOCKET)] : []),
      ];
      const hasTerminal = start !== 'program';
      const command = await this.bubblewrap.command([...mounts, ...sockets], BRIDGE_ARGV, { hasTerminal });
      // The supervisor's shell and bubblewrap run outside, so they get none of the program's variables.
      const program = { projectId, argv: command, cwd: '/', env: {} };
      return { program, mounts, askToEnd: control.hangUp, close, closeAndRethrow };
    } catch (error) {
      return closeAndRethrow(error);
    }
  }
}
