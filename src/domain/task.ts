import type { Channel } from './access';
import type { ErrorCause } from './check';
import type { Replacement } from './history';
import type { ProvenPull, TaskIssue } from './intake';
import { limits } from './limits';
import type { RaceSummary } from './race-summary';
import type { ScheduleSummary } from './run';
import { isAgentBusy, type RunRole, type SessionState } from './session';
import type { TaskDelivery } from './task-delivery';
import type { TaskReview } from './task-review';
import type { Usage } from './usage';
import type { LimitWait } from './usage-limit';
import type { Problem, Verdict } from './verdict';
import type { Workspace } from './workspace';

export const taskStates = ['todo', 'in_progress', 'blocked', 'completed', 'failed', 'cancelled'] as const;
export type TaskState = (typeof taskStates)[number];

export type Execution = 'queued' | 'running' | 'finished' | 'cancelled' | 'lost';
export type Outcome = 'unknown' | 'reported' | 'verified' | 'finding' | 'blocked';
export type Control = 'ready' | 'awaiting_approval' | 'policy_hold' | 'control_failure';

/** Why a move waits for a person, in English, for the CLI and as that part of the English catalogue. */
export const holdText = {
  approval: 'The workflow leaves this move to you.',
  signal: 'The agent ended its turn without saying that the step is complete.',
  background: 'It moves once the command that the agent left running has ended. Moving now may stop that command.',
  limit: `Rules have moved this task ${limits.automaticMoves} times in a row, so they stopped.`,
  unmerged: 'Its pull request was merged, but the task’s files differ from what was in it.',
  checks: 'It moves once its checks have passed on the files that the agent leaves.',
  proof: 'A check has not passed, or a finding is open.',
  sign_off: 'No check proves this work, so it needs your sign-off.',
  review: 'Someone other than its author must approve the files as they are now.',
} as const;
export type HoldReason = keyof typeof holdText;

/** In place of `holdText.sign_off`, when the checks did pass. */
export const flakyHoldText = 'A check failed and then passed on the same files, so this work needs your sign-off.';

const gateReasons = ['checks', 'proof', 'sign_off', 'review'] as const;
export type GateReason = (typeof gateReasons)[number];

export const gateReasonOf = ({ pendingMove }: Pick<TaskPosition, 'pendingMove'>) =>
  gateReasons.find((reason) => reason === pendingMove?.reason);

/** The gate holds the move, not one of the workflow's rules. */
export const isAtGate = (position: Pick<TaskPosition, 'pendingMove'>) => gateReasonOf(position) !== undefined;

/** Where a task stands in its workflow. Only the transition changes it. */
export interface TaskPosition {
  stepId: string;
  state: TaskState;
  /** Until these two are false, the task is in its step but has not entered it: no action runs, no message goes out. */
  awaitsDependencies: boolean;
  awaitsSlot: boolean;
  pendingMove: { stepId: string; reason: HoldReason } | null;
  /** What an agent, or a lack of progress, blocked the task with. A message or a move lifts it. */
  blocker: string | null;
}

export interface ProofCounts {
  checks: number;
  /** On the files as they were last seen. */
  passed: number;
  failed: number;
  findings: number;
  evidence: number;
}

/** What the verdict needs besides the counts. It is stored with them, but not in the rows of release 0.1.0. */
export interface ProofFacts {
  /** These two count checks. */
  stale: number;
  flaky: number;
  provingTests: number;
  fixedTests: number;
  /** The gravest thing that stands against the task. */
  problem: Problem | null;
  /** Why a check could not run, if one could not. */
  errorCause: ErrorCause | null;
  /** What a person completed the task with, if its checks alone did not. */
  decision: 'sign_off' | 'override' | null;
}

export interface ProofSummary extends ProofCounts, ProofFacts {
  /** What the checks are running on: the task's own files, or the base commit. */
  checking: 'tree' | 'base' | null;
  runningCheckId: string | null;
}

/** A failed or lost attempt, with no success since. */
export interface Failure {
  /** What failed. Each kind is retried in its own way. */
  of: 'chat' | 'attempt' | 'run';
  summary: string;
}

/** Counts a task's unarchived subtasks. */
export interface Rollup {
  total: number;
  completed: number;
  open: number;
}

export type TaskLink = Pick<Task, 'id' | 'title' | 'state'>;

export interface Dependency {
  id: string;
  /** Null once that task is deleted. It can then never complete, so the dependency keeps blocking. */
  task: TaskLink | null;
}

export interface SessionSummary {
  id: string;
  state: SessionState;
  agentId: string;
  agentName: string;
  primary: boolean;
  followUp: boolean;
  seat: Pick<RunRole, 'runId' | 'nodeId' | 'isOpen'> | null;
  /** A permission request or a question is open. */
  asking: boolean;
  limitWait: LimitWait | null;
  replacedBy: Replacement | null;
}

export interface Task extends TaskPosition {
  id: string;
  /** Grows with every change, so that a late copy never replaces a newer one. */
  revision: number;
  title: string;
  workflowId: string;
  step: string;
  /** That of the newest attempt; null before the first. */
  execution: Execution | null;
  outcome: Outcome;
  /** What to show a person. It says more than `outcome`, and follows the files after completion too. */
  verdict: Verdict;
  control: Control;
  /** An attempt under a contract is running. */
  runsAttempt: boolean;
  proof: ProofSummary;
  review: TaskReview;
  failure: Failure | null;
  /** How often a failure goes back to the agent by itself. */
  fixAttempts: number;
  agentId: string;
  /** Whose turn it is when the task needs a person. */
  assigneeId: string | null;
  archived: boolean;
  /** Seen in a client's log. It is off the board, and nothing moves or runs it. */
  observed: boolean;
  usage: Usage;
  repositories: { id: string; name: string }[];
  /** One for each repository. */
  delivery: TaskDelivery[];
  issue: TaskIssue | null;
  /** Set for a task that only proves someone else's pull request. It has no agent, and its `agentId` is empty. */
  provesPull: ProvenPull | null;
  parentId: string | null;
  schedule: ScheduleSummary | null;
  /** Set for a task that only carries one run of that repeating task. It is on no board and in no list. */
  runOfId: string | null;
  race: RaceSummary | null;
  /** Set for one entrant in that task's race. It is on no board and in no list, and never leaves its step. */
  entrantOfId: string | null;
  subtasks: Rollup;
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

export const activeStates = ['todo', 'in_progress', 'blocked'] as const;
export const isActive = (state: TaskState) => activeStates.some((active) => active === state);

export const isWaiting = (position: Pick<TaskPosition, 'awaitsDependencies' | 'awaitsSlot'>) =>
  position.awaitsDependencies || position.awaitsSlot;

export type ShownExecution = Execution | 'none' | 'failed';

/** A turn that the agent answered with an error is stored as `finished`, which on screen would read as a success. */
export const shownExecution = ({ execution, failure }: Pick<Task, 'execution' | 'failure'>): ShownExecution =>
  execution === 'finished' && failure?.of === 'chat' ? 'failed' : (execution ?? 'none');

/** A run's task and an entrant belong to another task, which stands for them on boards and in lists. */
export const hasOwnCard = ({ runOfId, entrantOfId }: Task) => runOfId === null && entrantOfId === null;

export const isBusy = (task: Task) =>
  task.schedule?.lastRun?.status === 'running' ||
  task.race?.isBusy === true ||
  task.proof.checking !== null ||
  task.runsAttempt ||
  task.sessions.some(({ state }) => isAgentBusy(state));
