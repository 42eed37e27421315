import { spawn } from 'node:child_process';
import { stat } from 'node:fs/promises';
import { Alarm, systemClock, within } from '@/common/clock';
import type { Environment } from '@/common/environment';
import { installation } from '@/common/installation';
import { shuttingDown } from '@/domain/error';
import { limits } from '@/domain/limits';
import { gitEnvironment } from '../git/environment';
import type { WorkspaceRef } from '../host';
import type { Operations } from './operations';
import { WorkerClient } from './worker-client';

/** A small heap and no compiler threads keep a worker cheap to fork. */
const WORKER_ARGV = [process.execPath, '--max-semi-space-size=1', '--single-threaded', installation.worker];
/** With `git replace`, an agent could show a reviewer other commits than those that a merge delivers. */
const AS_STORED = { GIT_NO_REPLACE_OBJECTS: '1' };
const IDLE_MS = 60_000;
const CLOSE_MS = 1000;

/** How to start a program in a workspace's sandbox. */
export type Confine = (
  workspace: WorkspaceRef,
  argv: string[],
  env: Environment,
) => Promise<{ argv: string[]; env: Environment }>;

/** Reaches the worker of a workspace that is on another machine. */
export type CallElsewhere = (workspace: WorkspaceRef, operation: string, args: unknown[]) => Promise<unknown>;

interface SandboxedWorker {
  workspaceId: string;
  /** Of the workspace's folder. A sandbox goes on seeing a folder that was deleted and made anew as the old one. */
  inode: bigint | undefined;
  client: Promise<WorkerClient>;
  calls: number;
  idle: Alarm;
}

const asOperations = (call: (operation: string, args: unknown[]) => Promise<unknown>) =>
  new Proxy({} as Operations, {
    get(_, operation: string) {
      // Otherwise it would pass for a promise wherever an async function returns it.
      if (operation === 'then') return undefined;
      // On its way, an argument that was left out would turn into null.
      return (...args: unknown[]) =>
        call(operation, args.slice(0, args.findLastIndex((each) => each !== undefined) + 1));
    },
  });

/**
 * Starts workers as they are needed. Node starts a child by forking, which blocks the event loop for longer the more
 * memory the parent has, so the server itself runs no git. And whatever a sandboxed agent plants in its workspace (a
 * link, a hook, a filter) is met only by a worker that is confined as the agent is.
 */
export class Workers {
  /** For people's own repositories, and for workspaces that are not sandboxed. */
  readonly unconfined = asOperations((operation, args) => this.sharedWorker().call(operation, args));
  private shared: WorkerClient | undefined;
  private readonly sandboxed = new Map<string, SandboxedWorker>();
  private isClosed = false;

  constructor(
    private readonly env: Environment,
    private readonly confine: Confine,
    /** A runner has none: its workspaces are its own. */
    private readonly callElsewhere?: CallElsewhere,
  ) {}

  /** What a sandboxed worker or a runner answers is no more trusted than the workspace's files. */
  in(workspace: WorkspaceRef | null) {
    const { callElsewhere } = this;
    if (workspace?.placement && callElsewhere) {
      return asOperations((operation, args) => callElsewhere(workspace, operation, args));
    }
    if (!workspace?.sandboxed) return this.unconfined;
    return asOperations((operation, args) => this.callSandboxed(workspace, operation, args));
  }

  async end(workspaceId: string) {
    const own = [...this.sandboxed].filter(([, worker]) => worker.workspaceId === workspaceId);
    await Promise.all(own.map(([key]) => this.endSandboxed(key)));
  }

  close() {
    this.isClosed = true;
    return this.endAll();
  }

  /** Fails what they are doing. New ones start as they are needed. */
  async endAll() {
    await Promise.all([...this.sandboxed.keys()].map((key) => this.endSandboxed(key)));
    if (this.shared) await closeOrKill(this.shared);
  }

  private sharedWorker() {
    if (!this.shared?.isAlive) this.shared = this.start({ argv: WORKER_ARGV, env: gitEnvironment(this.env) });
    return this.shared;
  }

  private start({ argv: [program = '', ...args], env }: { argv: string[]; env: Environment }) {
    if (this.isClosed) throw shuttingDown();
    // Detached, because Ctrl-C must not end it: the server still needs git while it shuts down.
    return new WorkerClient(spawn(program, args, { cwd: '/', env: env as NodeJS.ProcessEnv, detached: true }));
  }

  private async callSandboxed(workspace: WorkspaceRef, operation: string, args: unknown[]) {
    const key = `${workspace.id} ${workspace.folder}`;
    const worker = await this.sandboxedWorker(key, workspace);
    worker.calls++;
    worker.idle.clear();
    try {
      const client = await worker.client;
      // A planted filter or pipe could hold git, and so the workspace, for ever.
      const minutes = limits.sandboxedGitMinutes;
      const deadline = setTimeout(() => client.kill(`git took more than ${minutes} minutes`), minutes * 60_000);
      return await client.call(operation, args).finally(() => clearTimeout(deadline));
    } finally {
      worker.calls--;
      if (worker.calls === 0 && this.sandboxed.get(key) === worker) {
        worker.idle.set(IDLE_MS, () => this.endSandboxed(key));
      }
    }
  }

  private async sandboxedWorker(key: string, workspace: WorkspaceRef): Promise<SandboxedWorker> {
    const known = this.sandboxed.get(key);
    if (known) {
      const client = await known.client.catch(() => null);
      if (client?.isAlive && known.inode === (await inodeOf(workspace.folder))) return known;
      if (this.sandboxed.get(key) === known) await this.endSandboxed(key);
      return this.sandboxedWorker(key, workspace);
    }
    const worker: SandboxedWorker = {
      workspaceId: workspace.id,
      inode: undefined,
      client: this.confine(workspace, WORKER_ARGV, { ...gitEnvironment(this.env), ...AS_STORED }).then(
        async (program) => {
          worker.inode = await inodeOf(workspace.folder);
          return this.start(program);
        },
      ),
      calls: 0,
      idle: new Alarm(systemClock),
    };
    this.sandboxed.set(key, worker);
    return worker;
  }

  private async endSandboxed(key: string) {
    const worker = this.sandboxed.get(key);
    this.sandboxed.delete(key);
    worker?.idle.clear();
    const client = await worker?.client.catch(() => null);
    if (client) await closeOrKill(client);
  }
}

const closeOrKill = (client: WorkerClient) =>
  within(systemClock, CLOSE_MS, client.close(), () => void client.kill('it was ended'));

const inodeOf = async (path: string) => (await stat(path, { bigint: true }).catch(() => null))?.ino;
