import type { Logger } from 'pino';
import { WebSocketServer } from 'ws';
import { Alarm } from '@/common/clock';
import { unlessAborted } from '@/common/unless-aborted';
import type { Placement } from '@/domain/runner';
import { RunnerUnavailable, serverStopping } from '@/domain/runner-failure';
import { type ContainerDeps, Containers } from '../containers/containers';
import type { WorkspaceRef } from '../host';
import { SOCKET_OPTIONS } from '../link/handshake';
import { RemoteRunner } from './remote-runner';
import type { ConnectionDeps, RunnerConnection } from './runner-connection';
import type { HostRunners, RunnerEvent, RunnerState } from './runners';

/** A runner that was waiting for this server to come back dials several times in that. */
const AWAITED_MS = 15_000;

export interface RunnerPoolDeps extends ConnectionDeps, ContainerDeps {
  logger: Logger;
}

interface Machine {
  runner: RemoteRunner;
  awaited: Alarm;
  /** When its socket went. Null while it has one. */
  lastContactAt: Date | null;
}

/** Every runner that the server may reach: the machines that people added, and the containers that it starts. */
export class RunnerPool implements HostRunners {
  readonly workspaceContainers: Containers;
  private readonly machines = new Map<string, Machine>();
  private readonly sockets = new WebSocketServer({ noServer: true, ...SOCKET_OPTIONS });
  private readonly listeners: ((event: RunnerEvent) => void)[] = [];
  private isStopping = false;

  constructor(private readonly deps: RunnerPoolDeps) {
    this.workspaceContainers = new Containers(deps, (id, cause) => this.emit({ type: 'lost', id, cause }));
  }

  add(id: string, { isExpected }: { isExpected: boolean }) {
    const tell = (event: RunnerEvent) => {
      this.emit(event);
      if (this.isStopping && !runner.connection?.isAttached) runner.drop(serverStopping());
    };
    const runner: RemoteRunner = new RemoteRunner(this.deps, {
      onConnect({ facts: { hostname, platform, folder, slots, sandboxProblem } }) {
        machine.awaited.clear();
        machine.lastContactAt = null;
        tell({ type: 'connected', id, machine: { hostname, platform, folder, slots, sandboxProblem } });
      },
      onChange: () => {
        machine.lastContactAt = runner.connection?.isAttached ? null : this.deps.clock.now();
        tell({ type: 'changed', id });
      },
      onClose: (cause) => {
        machine.lastContactAt ??= this.deps.clock.now();
        this.deps.logger.info({ runnerId: id, cause: cause.message }, 'A runner’s link ended');
        this.emit({ type: 'lost', id, cause });
      },
    });
    const machine: Machine = { runner, awaited: new Alarm(this.deps.clock), lastContactAt: null };
    this.machines.set(id, machine);
    if (!isExpected) return runner.drop(new RunnerUnavailable('runner_lost'));
    machine.awaited.set(AWAITED_MS, () => {
      runner.drop(new RunnerUnavailable('runner_lost'));
      this.emit({ type: 'changed', id });
    });
  }

  revoke(id: string) {
    const machine = this.machines.get(id);
    this.machines.delete(id);
    machine?.awaited.clear();
    machine?.runner.retire(new RunnerUnavailable('runner_revoked'));
  }

  turnAway(id: string) {
    const cause = new RunnerUnavailable('runner_version');
    const machine = this.machines.get(id);
    if (!machine) return this.workspaceContainers.runnerOf(id)?.retire(cause);
    // Another machine may have been given the same token.
    if (machine.runner.connection?.isAttached) return;
    machine.awaited.clear();
    machine.runner.drop(cause);
    this.emit({ type: 'lost', id, cause });
  }

  findContainer(token: string) {
    return this.workspaceContainers.findByToken(token);
  }

  accept: HostRunners['accept'] = (id, { request, socket, head }) => {
    const runner = this.machines.get(id)?.runner ?? this.workspaceContainers.runnerOf(id);
    if (!runner || this.isStopping) return void socket.destroy();
    this.sockets.handleUpgrade(request, socket, head, (upgraded) => runner.accept(upgraded));
  };

  onEvent(listener: (event: RunnerEvent) => void) {
    this.listeners.push(listener);
  }

  stateOf(id: string): RunnerState {
    const machine = this.machines.get(id);
    if (!machine) return { status: 'away', lastContactAt: null };
    const { runner, lastContactAt } = machine;
    if (runner.connection?.isAttached) return { status: 'connected', lastContactAt: this.deps.clock.now() };
    return { status: runner.absence ? 'away' : 'reconnecting', lastContactAt };
  }

  containers() {
    return this.workspaceContainers.describe();
  }

  whyUnusable(placement: Placement) {
    if (placement.kind === 'container') return this.containers() ? null : 'no_engine';
    const runner = this.machines.get(placement.id)?.runner;
    if (!runner) return 'runner_revoked';
    // With another data folder, it has none of its earlier workspaces.
    const hasMoved = runner.connection !== null && runner.connection.facts.folder !== placement.folder;
    return runner.absence?.reason ?? (hasMoved ? 'runner_lost' : null);
  }

  isAsleep({ placement }: WorkspaceRef) {
    return placement?.kind === 'container' && !this.presentConnection(placement);
  }

  async ifAtHand<Result>(placement: Placement | null, work: () => Promise<Result>) {
    if (!placement) return work();
    const connection = this.presentConnection(placement);
    return connection?.isAttached ? connection.unlessBroken<Result | null>(work(), null) : null;
  }

  reach: HostRunners['reach'] = async (workspace, { signal, log }) => {
    await unlessAborted(this.connectionTo(workspace, log), signal);
  };

  /** It neither waits, nor starts a container. */
  presentConnection({ kind, id }: Placement) {
    const runner = kind === 'runner' ? this.machines.get(id)?.runner : this.workspaceContainers.runnerOf(id);
    return runner?.connection ?? null;
  }

  /** From here on, that runner may speak for the workspace. */
  async connectionTo(workspace: WorkspaceRef, log?: (text: string) => void): Promise<RunnerConnection> {
    const { placement, scratchOf } = workspace;
    if (!placement) throw new Error('The workspace is on the server.');
    const connection =
      placement.kind === 'container'
        ? await this.workspaceContainers.connectionTo(placement, log)
        : await this.machines.get(placement.id)?.runner.connected();
    if (!connection) throw new RunnerUnavailable('runner_revoked');
    if (connection.facts.folder !== placement.folder) {
      throw new RunnerUnavailable('runner_lost', 'It has another data folder now.');
    }
    connection.rights.workspaces.set(scratchOf?.id ?? workspace.id, workspace);
    return connection;
  }

  stopWaiting() {
    this.isStopping = true;
    this.workspaceContainers.stopWaiting();
    for (const { runner, awaited } of this.machines.values()) {
      awaited.clear();
      if (!runner.connection?.isAttached) runner.drop(serverStopping());
    }
  }

  async close() {
    this.stopWaiting();
    for (const { runner } of this.machines.values()) runner.retire(serverStopping());
    await this.workspaceContainers.close();
    for (const socket of this.sockets.clients) socket.terminate();
  }

  /** The next start treats a shutdown and a crash alike, so nothing is stored of what a shutdown ends. */
  private emit(event: RunnerEvent) {
    if (!this.isStopping) for (const listener of this.listeners) listener(event);
  }
}
