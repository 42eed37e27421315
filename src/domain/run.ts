import type { CheckSpec } from './check';
import type { Outcome } from './task';

/** Times are ISO 8601, in UTC. */
export type Schedule =
  | { type: 'now' }
  | { type: 'once'; at: string }
  | { type: 'interval'; startAt: string; seconds: number }
  | { type: 'cron'; expression: string; timezone: string };

export const repeats = ({ type }: Schedule) => type === 'interval' || type === 'cron';

/** `completed`: no slot is left, whatever the runs came to. */
export type ScheduleStatus = 'active' | 'paused' | 'cancelled' | 'completed' | 'expired';

export interface NodeDefinition {
  id: string;
  prompt: string;
  executorId: string;
  dependsOn: string[];
  /** For its whole session, reviews included. */
  maxRunSeconds: number;
  checks: CheckSpec[];
}

interface RunBudgets {
  /** Waits for a person do not count. */
  maxRunSeconds: number;
  /** A coordinating agent's tool calls. */
  maxSteps: number;
  maxNodeTurns: number;
  inputWaitSeconds: number;
}

export const warningPolicies = ['accept', 'ask', 'fail'] as const;
export type WarningPolicy = (typeof warningPolicies)[number];

/** A run keeps the plan that it started with. Nothing can change that, the coordinator included. */
export interface RunPlan extends RunBudgets {
  nodes: NodeDefinition[];
  /** An agent's id; null for the built-in rules. */
  coordinator: string | null;
  checks: CheckSpec[];
  inPlace: boolean;
  /** What the built-in rules do with a reply that has a warning. By default they accept it. */
  onWarning?: WarningPolicy;
}

export interface ScheduledTask extends RunPlan {
  id: string;
  name: string;
  prompt: string;
  workspace: string;
  schedule: Schedule;
  status: ScheduleStatus;
  nextRunAt: string | null;
  expiresAt: string | null;
  createdAt: string;
  /** Counts its edits. */
  revision: number;
}

export const runStatuses = [
  'running',
  'waiting_input',
  'succeeded',
  'failed',
  'interrupted',
  'skipped',
  'cancelled',
  'timed_out',
] as const;
export type RunStatus = (typeof runStatuses)[number];

export const isRunOpen = (status: RunStatus) => status === 'running' || status === 'waiting_input';

/** A node that is `waiting_input` has no process, so it takes up no session and outlasts a restart. */
export type NodeStatus =
  'pending' | 'running' | 'awaiting_review' | 'waiting_input' | 'succeeded' | 'blocked' | 'interrupted';

export const openNodeStatuses = ['running', 'awaiting_review'] as const;
export const isNodeOpen = ({ status }: { status: NodeStatus }) => openNodeStatuses.some((open) => open === status);

export interface NodeTurn {
  /** Counts from 1. */
  turn: number;
  /** Only a `completed` turn ended normally. */
  status: 'running' | 'completed' | 'failed' | 'interrupted';
  error: string | null;
  /** All that the agent said, and where in that its last message begins. */
  output: string;
  finalMessageAt: number;
  checks: { passed: boolean; report: string } | null;
  /** The titles of the permission requests that were refused. */
  refused?: string[];
  /** Its last message reads as nothing but a question. */
  onlyAsks?: boolean;
  /** What a person is to be asked before the node goes on. */
  question?: string;
}

/** A reason to doubt that a node did its work, although its turn ended normally. */
export type NodeWarning = { kind: 'refused'; requests: string[] } | { kind: 'question' };

export interface RunNode {
  definition: NodeDefinition;
  status: NodeStatus;
  /** Its chat, which belongs to the run's `workTaskId`. */
  sessionId: string | null;
  result: string | null;
  resultFile: string | null;
  /** Why its delivery was accepted. With no check and no coordinating agent, nobody reviewed it. */
  reason: string | null;
  unreviewed: boolean;
  warnings: NodeWarning[];
  /** Why it failed, if it did. Its status is `interrupted` all the same, or `blocked` if it could not start. */
  failure: string | null;
  /** Its delivery is that of the run which this one retries. */
  carriedOver: boolean;
  turns: NodeTurn[];
}

export interface RunQuestion {
  id: string;
  question: string;
  /** The node and turn that it comes from, unless a coordinating agent asks. */
  from?: { nodeId: string; turn: number };
  askedAt: string;
  expiresAt: string;
  /** Set if node sessions were open, because they can time out before the question expires. */
  sessionExpiresAt: string | null;
  answer: string | null;
  answeredBy: string | null;
}

export interface RunSummary {
  id: string;
  taskId: string;
  /** The task that holds its workspace, chats and receipt: for a one-off the scheduled task itself. Null if skipped. */
  workTaskId: string | null;
  status: RunStatus;
  outcome: Outcome | null;
  scheduledAt: string;
  /** Null while it is queued. */
  startedAt: string | null;
  endedAt: string | null;
  /** The slots that were not run, this one included if it was skipped. */
  skippedCount: number;
  /** What it came to, or why it ended early. */
  summary: string | null;
  /** It left a node with unknown effects, and no person has recorded what they found yet. */
  needsReconciling: boolean;
  reconciliation: { note: string; by: string; at: string } | null;
  questions: RunQuestion[];
  /** A delivery was accepted in spite of a warning. */
  hasWarnings: boolean;
  /** The run that this one retries. */
  retryOfId: string | null;
}

export const canBeRetried = ({ status, hasWarnings }: Pick<RunSummary, 'status' | 'hasWarnings'>) =>
  status === 'succeeded' ? hasWarnings : status !== 'skipped' && !isRunOpen(status);

export interface Run extends RunSummary {
  coordinatorSessionId: string | null;
  steps: number;
  /** The run that retries this one. */
  retryId: string | null;
  nodes: RunNode[];
}

/** What a card shows of a scheduled task. */
export interface ScheduleSummary {
  status: ScheduleStatus;
  nextRunAt: string | null;
  /** The newest that was not skipped. */
  lastRun: { id: string; status: RunStatus; hasWarnings?: boolean } | null;
}

/** Whether a task's agents are started by its schedule instead of its workflow. */
export function followsSchedule({ schedule, runOfId }: { schedule: ScheduleSummary | null; runOfId: string | null }) {
  const isLive = schedule?.status === 'active' || schedule?.status === 'paused';
  return runOfId !== null || isLive || (schedule?.lastRun ? isRunOpen(schedule.lastRun.status) : false);
}

/** The ids of one cycle among the nodes, first and last the same, or null if there is none. */
export function findCycle(nodes: Pick<NodeDefinition, 'id' | 'dependsOn'>[]) {
  const cleared = new Set<string>();
  function visit(id: string, path: string[]): string[] | null {
    if (path.includes(id)) return [...path.slice(path.indexOf(id)), id];
    if (cleared.has(id)) return null;
    for (const parent of nodes.find((node) => node.id === id)?.dependsOn ?? []) {
      const cycle = visit(parent, [...path, id]);
      if (cycle) return cycle;
    }
    cleared.add(id);
    return null;
  }
  for (const { id } of nodes) {
    const cycle = visit(id, []);
    if (cycle) return cycle;
  }
  return null;
}
