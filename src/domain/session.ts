import type { AgentOption } from './agent-options';

export type SessionState =
  'created' | 'starting' | 'running' | 'waiting_for_input' | 'completed' | 'failed' | 'cancelled';

export interface Choice {
  id: string;
  name: string;
}

export interface Selector {
  current: string;
  choices: Choice[];
}

export type Setting = 'mode' | 'model';

/** What the agent offers, as it last told us. */
export interface Controls {
  mode: Selector | null;
  model: Selector | null;
  /** Absent from what release 0.1.0 stored. */
  options?: AgentOption[];
  commands: { name: string; description: string }[];
  images: boolean;
}

export interface ContextUse {
  used: number;
  size: number;
}

/** What a contract's attempt holds its session to. */
export interface ContractTerms {
  readOnly: boolean;
  agentRevision: number;
  /** A registered workspace's, in place of the task's own. */
  folder: string | null;
}

/** The place of a session in a scheduled run. */
export interface RunRole {
  runId: string;
  /** Null for the coordinator. */
  nodeId: string | null;
  /** While this is true, only the run sends to the session. Afterwards it is an ordinary chat. */
  isOpen: boolean;
  /** Where it starts, within the run's worktree. */
  subfolder: string;
  /** The deliveries of the nodes before it. */
  readable: string[];
}

export interface Session {
  id: string;
  taskId: string;
  agentId: string;
  agentName: string;
  state: SessionState;
  hasRuntime: boolean;
  /** Starting from completed: the banner stays, busy, until the agent is ready. */
  resuming: boolean;
  /** The number of the turn that the agent is starting for, is in, or last had. */
  turn: number;
  stopping: boolean;
  /** Its agent is working, but has sent nothing for a while. */
  silent: boolean;
  /** The latest turn failed, so queued messages wait for Continue or a new message. */
  queueWaits: boolean;
  /** It is running for work that the agent began by itself. */
  worksAfterTurn: boolean;
  /** A command or a subagent that the agent started is still running. */
  hasBackgroundWork: boolean;
  planFirst: boolean;
  /** It was completed, and then resumed while its task was active. Its turns no longer move the task. */
  followUp: boolean;
  /** Null until the agent has started once. */
  controls: Controls | null;
  context: ContextUse | null;
}

export const isLive = (state: SessionState) => state !== 'completed' && !refusesSends(state);

export const isAgentBusy = (state: SessionState) => state === 'starting' || state === 'running';

export const refusesSends = (state: SessionState) => state === 'failed' || state === 'cancelled';

/** The session that a send addressed to a task reaches. `sessions` is oldest first. */
export function pickSession<S extends { state: SessionState; primary: boolean }>(sessions: S[]): S | undefined {
  const live = sessions.filter((session) => isLive(session.state));
  const completed = sessions.filter((session) => session.state === 'completed');
  const best = (group: S[]) => group.find((session) => session.primary) ?? group.at(-1);
  return best(live) ?? best(completed) ?? best(sessions);
}
