import type { Channel } from './access';
import { type AttemptEnding, type AttemptEvent, type AttemptState, endingText } from './attempt-lifecycle';
import { type Budget, type BudgetName, type BudgetStanding, budgetText } from './budget';
import type { Control, Execution } from './task';

export const mutationModes = ['read_only', 'workspace_write'] as const;
export type MutationMode = (typeof mutationModes)[number];

/** What is to be done, and within what bounds. It never changes. */
export interface Terms {
  objective: string;
  agentId: string;
  /** A registered workspace; null for the task's own. */
  workspaceId: string | null;
  mode: MutationMode;
  budget: Budget;
}

export interface GitState {
  commit: string;
  /** Null with a detached HEAD. */
  branch: string | null;
  dirty: boolean;
}

interface ContractAgent {
  id: string;
  name: string;
  kind: 'command' | 'acp';
  revision: number;
}

/**
 * The agent, checks and git state when an attempt was planned. It holds paths and argv, so clients get only parts of
 * it.
 */
export interface PlannedConditions {
  agent: ContractAgent & { argv: string[] | null; model: string | null; mode: string | null; envNames: string[] };
  root: string | null;
  launcher: 'local';
  checks: { id: string; name: string }[];
  git: GitState[];
  /** The names of the variables that the process gets from the server's environment. */
  variables: string[];
}

/** What a control record says was done. */
export type ControlAction = 'register' | 'plan' | 'retry' | AttemptEvent['type'];

export type ApprovalOutcome = 'consumed' | 'rejected' | 'expired' | 'withdrawn';

export interface Approval {
  id: string;
  status: 'open' | ApprovalOutcome;
  requestedBy: string;
  requestedAt: string;
  expiresAt: string;
  decidedBy: string | null;
  channel: Channel | null;
  note: string;
}

/** Safe for any reader: no path, argv, pid, fingerprint, nonce or process's error. */
export interface Attempt extends Omit<Terms, 'agentId' | 'budget'> {
  id: string;
  contractId: string;
  taskId: string;
  taskTitle: string;
  /** Counts from 1 within its contract. */
  number: number;
  revision: number;
  stage: AttemptState['stage'];
  approvalState: AttemptState['approval'];
  execution: Execution;
  control: Control;
  ending: AttemptEnding | null;
  exhausted: BudgetName | null;
  exitCode: number | null;
  sessionId: string | null;
  agent: ContractAgent;
  launcher: PlannedConditions['launcher'];
  git: GitState[];
  checks: number;
  budgets: BudgetStanding[];
  /** The latest. */
  approval: Approval | null;
  plannedAt: string;
  startedAt: string | null;
  endedAt: string | null;
}

export const describeEnding = (ending: AttemptEnding, exhausted: BudgetName | null) =>
  exhausted ? `Its budget ran out: ${budgetText[exhausted].toLowerCase()}.` : endingText[ending];
