import type { Channel } from './access';
import type { SessionState } from './session';
import type { Workspace } from './workspace';

export const taskStates = ['todo', 'in_progress', 'blocked', 'completed', 'failed', 'cancelled'] as const;
export type TaskState = (typeof taskStates)[number];

export type Execution = 'queued' | 'running' | 'finished' | 'cancelled' | 'lost';
export type Outcome = 'unknown' | 'reported' | 'verified' | 'finding' | 'blocked';
export type Control = 'ready' | 'awaiting_approval' | 'policy_hold' | 'control_failure';

export interface SessionSummary {
  id: string;
  state: SessionState;
  agentId: string;
  agentName: string;
  primary: boolean;
  followUp: boolean;
  /** A permission request is open. */
  asking: boolean;
}

export interface Task {
  id: string;
  /** Grows with every change, so that a late copy never replaces a newer one. */
  revision: number;
  title: string;
  state: TaskState;
  workflowId: string;
  stepId: string;
  step: string;
  /** That of the newest attempt; null before the first. */
  execution: Execution | null;
  outcome: Outcome;
  control: Control;
  agentId: string;
  archived: boolean;
  repositories: { id: string; name: string }[];
  parentId: string | null;
  borrowsWorkspace: boolean;
  workspace: Workspace;
  sessions: SessionSummary[];
  createdAt: string;
  updatedAt: string;
  enteredStepAt: string;
}

export interface HistoryEntry {
  step: string;
  state: TaskState;
  /** Null when a workflow rule made the change. */
  by: string | null;
  channel: Channel | null;
  signOff: boolean;
  at: string;
}

export const isActive = (state: TaskState) => state === 'todo' || state === 'in_progress' || state === 'blocked';

export const isBusy = (task: Task) =>
  task.sessions.some((session) => session.state === 'starting' || session.state === 'running');
