import type { SlotUse } from './capacity';
import type { SandboxProblem } from './sandbox';

export const RUNNER_PATH = '/runner';
export const RUNNER_VERSION_HEADER = 'x-taskproof-version';
export const RUNNER_SERVER_VARIABLE = 'TASKPROOF_SERVER';
export const RUNNER_TOKEN_VARIABLE = 'TASKPROOF_RUNNER_TOKEN';

/** What a person runs on the runner's machine. */
export const runnerCommandLine = (serverUrl: string, token: string) =>
  `${RUNNER_TOKEN_VARIABLE}=${token} taskproof runner --server ${serverUrl}`;

/** Where a container's volume is mounted. It holds the runner's data folder and the agents' home. */
export const CONTAINER_VOLUME = '/work';
export const CONTAINER_DATA_FOLDER = `${CONTAINER_VOLUME}/data`;

export interface ContainerSettings {
  image: string;
  /** Null for no limit. */
  cpus: number | null;
  memoryMegabytes: number | null;
}

/** Where a repository's new workspaces are made. An empty label admits any runner. */
export type RunsOn =
  { kind: 'server' } | { kind: 'runner'; label: string } | ({ kind: 'container' } & ContainerSettings);

/** Where a workspace is, if that is not the server. `folder` is the data folder there. */
export type Placement =
  | { kind: 'runner'; id: string; name: string; folder: string }
  | ({ kind: 'container'; id: string; folder: string } & ContainerSettings);

export type ContainerEngineKind = 'docker' | 'kubernetes';

/** `reconnecting`: its link broke, and its work goes on until its lease runs out. `new`: it has never connected. */
export type RunnerStatus = 'new' | 'connected' | 'reconnecting' | 'away';

/** What a runner said of itself when it last connected. */
export interface RunnerMachine {
  version: string;
  hostname: string;
  platform: string;
  /** Its data folder. */
  folder: string;
  slots: { agents: number; jobs: number };
  /** Why no sandbox can start there, or null if one can. */
  sandboxProblem: SandboxProblem | null;
}

export interface Runner {
  id: string;
  name: string;
  labels: string[];
  status: RunnerStatus;
  /** It keeps its workspaces, and gets no new one. */
  isDraining: boolean;
  /** Null while it is connected, and before it ever was. */
  lastContactAt: string | null;
  machine: RunnerMachine | null;
  /** The version with which it was last turned away, until it connects with the right one. */
  refusedVersion: string | null;
  /** Null while it is away. */
  load: { agents: SlotUse; jobs: SlotUse } | null;
  /** Those of tasks that are not archived. */
  workspaces: number;
}

export interface RunnerOverview {
  runners: Runner[];
  serverVersion: string;
  /** Null if the server was started without `--containers`. */
  containers: { engine: ContainerEngineKind; running: number } | null;
}

/** The labels that a task can ask for. */
export const labelsOf = (runners: Pick<Runner, 'labels'>[]) =>
  [...new Set(runners.flatMap(({ labels }) => labels))].sort();
