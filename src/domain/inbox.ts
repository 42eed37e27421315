import type { Attention, OpenRequest } from './attention';
import type { Dependency, Task } from './task';

export const inboxGroups = ['asks', 'mentions', 'problems', 'reviews'] as const;
type InboxGroup = (typeof inboxGroups)[number];

/** Each reason for a task to need a person, with the part of Needs you that lists it. */
export const needGroups = {
  /** A chat has a permission request, a question, a form or a plan open. */
  question: 'asks',
  run_question: 'asks',
  attempt_approval: 'asks',
  mention: 'mentions',
  failure: 'problems',
  limit: 'problems',
  blocker: 'problems',
  /** A check did not pass, or some other finding is open. */
  finding: 'problems',
  /** It waits for a task that will not complete. */
  stuck: 'problems',
  changes_requested: 'problems',
  review_request: 'reviews',
  /** A move waits for a person: a sign-off, or the approval of a plan. */
  held_move: 'reviews',
  /** A race has ended, and leaves the choice to a person. */
  race: 'reviews',
  review: 'reviews',
} as const satisfies Record<string, InboxGroup>;
export type NeedKind = keyof typeof needGroups;

/** A task has at most one of each kind. */
export interface Need {
  kind: NeedKind;
  /** Whom it is for. Without them it is for the task's assignee, or for every member if the task has none. */
  personIds?: string[];
}

export interface StoredNeed extends Need {
  since: string;
}

export const inboxScopes = ['mine', 'everyone'] as const;
export type InboxScope = (typeof inboxScopes)[number];

export interface InboxItem {
  taskId: string;
  kind: NeedKind;
  since: string;
  /** For a run's task or an entrant, that of the task that it belongs to. */
  assigneeId: string | null;
  /** The rest is filled in only for the kinds that show it. */
  attention?: Attention;
  requests?: OpenRequest[];
  stuckOn?: Dependency[];
  /** The start of the agent's last reply. */
  reply?: string;
  /** What a held move would approve: the task's saved plan, or else the whole reply. */
  plan?: string;
}

type InboxCounts = Record<InboxScope, number>;

export interface InboxPage {
  items: InboxItem[];
  tasks: Task[];
  counts: InboxCounts;
  /** Within the scope that was asked for. */
  groupCounts: Record<InboxGroup, number>;
}
