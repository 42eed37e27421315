import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import type { ContainerEngineKind, Placement, RunnerMachine } from '@/domain/runner';
import type { RunnerFailure, RunnerUnavailable } from '@/domain/runner-failure';
import type { WorkspaceRef } from '../host';

/** `id` is that of a placement. A container is only ever `lost`, and not by being removed when idle. */
export type RunnerEvent =
  | { type: 'connected'; id: string; machine: Omit<RunnerMachine, 'version'> }
  /** Its link broke, or was taken up again. */
  | { type: 'changed'; id: string }
  /** All that ran there has ended. */
  | { type: 'lost'; id: string; cause: RunnerUnavailable };

export interface RunnerState {
  status: 'connected' | 'reconnecting' | 'away';
  /** Since this server started. */
  lastContactAt: Date | null;
}

/** The other machines that a host reaches. It knows no tokens of people's runners: the server checks those. */
export interface HostRunners {
  /** Makes a runner known. Work for one that `isExpected` waits a moment for it, as after the server's own restart. */
  add(id: string, options: { isExpected: boolean }): void;
  revoke(id: string): void;
  /** It came with another version. Its workspaces say so, until it connects. */
  turnAway(id: string): void;
  /** The id under which a container's runner with this token is awaited, if any. */
  findContainer(token: string): string | null;
  /** Takes over the connection of a runner that has been identified. */
  accept(id: string, upgrade: { request: IncomingMessage; socket: Duplex; head: Buffer }): void;
  onEvent(listener: (event: RunnerEvent) => void): void;

  stateOf(id: string): RunnerState;
  containers(): { engine: ContainerEngineKind; running: number } | null;
  /** Null also while its link may yet come back, and for a container that can be started. */
  whyUnusable(placement: Placement): RunnerFailure | null;
  /** Its container is not running. Using the workspace starts it. */
  isAsleep(workspace: WorkspaceRef): boolean;
  /** For what is only shown: gives null where `work` would wait for a runner to come back, or start a container. */
  ifAtHand<Result>(placement: Placement | null, work: () => Promise<Result>): Promise<Result | null>;
  /** Resolves once the workspace's runner is there, or fails with a `RunnerUnavailable`. */
  reach(workspace: WorkspaceRef, waiting: { signal: AbortSignal; log?(text: string): void }): Promise<void>;
  /** For a shutdown: from now on, nothing waits for a runner that is not connected. */
  stopWaiting(): void;
}
