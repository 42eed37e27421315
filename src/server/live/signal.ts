import type { Mover, Person } from '@/domain/access';
import type { FormReply } from '@/domain/agent-form';
import type { PersonReason } from '@/domain/push-reason';
import type { RacePlan } from '@/domain/race-input';
import type { Control, Task, TaskPosition } from '@/domain/task';
import type { ActivityAction } from '@/domain/team';
import type { TurnEnding } from '@/domain/turn-ending';
import type { RequestedProfile, SessionAction } from '@/domain/workflow';

/** All about a task that other tasks can depend on. */
export interface TaskStatus extends TaskPosition {
  id: string;
  projectId: string;
  workflowId: string;
  parentId: string | null;
  archived: boolean;
  control: Control;
  observed: boolean;
  race: Task['race'];
}

export interface TaskEnd {
  taskId: string;
  how: 'completed' | 'failed' | 'cancelled' | 'archived';
}

/**
 * How a lower concept reaches a higher one without importing it. Signals stay inside the server. They are handled in the
 * order in which they were raised; the handlers of one signal must not depend on which of them runs first.
 */
export interface Signals {
  /** A turn ended, and left the task in its step. */
  task_rested: Pick<TaskStatus, 'id' | 'projectId' | 'workflowId' | 'stepId'>;
  sandbox_changed: { projectId: string };
  runners_changed: { projectId: string };
  runner_added: { projectId: string; runnerId: string };
  runner_revoked: { projectId: string; runnerId: string };
  project_created: { projectId: string };
  /** A name or a role changed, or someone came or went. */
  people_changed: Record<string, never>;
  /** A person's role, device or token changed or went, so their open connections must be authorized again. */
  access_changed: { userId: string };
  /** They were removed from the project, or made a viewer. */
  stopped_working: { projectId: string; userId: string };
  person_acted: { person: Person; taskId: string; action: ActivityAction; subject?: string };
  people_addressed: {
    projectId: string;
    taskId: string;
    userIds: string[];
    reason: PersonReason;
    detail: string;
    threadId?: string;
  };
  /** Raised as the change closes, so only `after` handlers hear it. */
  task_published: { projectId: string; task: Task };
  workflow_changed: { projectId: string; workflowId: string };
  /** It is about to be deleted, and holds tasks. */
  step_dropped: { stepId: string; toStepId: string; person: Person };
  /** `before` is null for a new task. */
  task_status_changed: { before: TaskStatus | null; after: TaskStatus };
  /** The task as it last stood. Its row is gone by the time a handler runs. */
  task_deleted: TaskStatus;
  /** A step's trigger fired. `profile` and `prompt` are that step's. */
  step_actions_due: {
    taskId: string;
    actions: SessionAction[];
    profile: RequestedProfile | null;
    prompt: string;
    /** A person's message brought the task into the step. */
    forMessage: boolean;
  };
  /** A person moved the task on, so a prompt that has not gone out yet is no longer wanted. */
  step_left: { taskId: string };
  /** Messages that were held back for a trigger's actions may go out. */
  delivery_due: { taskId: string };
  /** Its evidence, checks or files changed, and so may its outcome. */
  proof_changed: { taskId: string };
  proof_due: { taskId: string };
  proof_unwanted: { taskId: string };
  /** Checks that were asked for will not run. */
  proof_dropped: { taskId: string };
  /** How a contract's attempt ends is settled, and its processes must go. */
  attempt_ending: { attemptId: string };
  approval_requested: Record<string, never>;
  attention_changed: { projectId: string };
  /** Archived or deleted by a change that nobody waits on. */
  cleanup_due: { workspaceId: string };
  /** A slot, a limit or a free place of some run changed. */
  timetable_changed: Record<string, never>;
  run_due: { runId: string };
  run_ended: { runId: string };
  node_checks_due: { taskId: string; runId: string; nodeId: string };
  /** A run's session is no longer at work. `problem` is null if its turn ended normally. */
  run_turn_over: {
    runId: string;
    sessionId: string;
    how: 'ended' | 'stopped' | 'failed' | 'lost';
    problem: string | null;
  };
  /** A new task is to be a race. Comes before the task's first move. */
  race_requested: { taskId: string; by: Mover; plan: RacePlan };
  /** Advances a race without publishing an entrant: one spent, went silent or spoke, or the examinations ended. */
  race_due: { raceId: string };
  /** A person asked for the checks of a race that has no winner. */
  race_checks_requested: { raceId: string };
  /** Comes just before `task_ended`, for whatever must close its own chats before the task's end closes them all. */
  task_ending: TaskEnd;
  task_ended: TaskEnd;
  /** Its folder was made anew, so a process that stands in the old one is of no use. */
  workspace_replaced: { workspaceId: string };
  /** It had failed, and a person's Retry or Recreate has opened it. */
  workspace_repaired: { workspaceId: string };
  /** A person put the task's files back to a snapshot. */
  files_restored: { taskId: string };
  /** A task's files were found changed between turns, as by a terminal or an editor. */
  outside_edit_found: { taskId: string };
  /** Its state or generation changed, or it was deleted. */
  session_changed: { sessionId: string };
  /** `turnPosition` is that of the message that began it. The session may be in its next turn already. */
  turn_ended: { taskId: string; sessionId: string; turnPosition: number; ending: TurnEnding };
  /** A chat met a usage limit, or was held because its account had. */
  limit_wait_began: { taskId: string; sessionId: string };
  /** The queue of a chat that waits for a usage limit. */
  waiting_queue_changed: { taskId: string; sessionId: string };
  usage_limit_changed: Record<string, never>;
  /** A session under a contract used more of what budgets count. */
  session_spent: { sessionId: string };
  conversation_opened: { projectId: string; sessionId: string; providerId: string };
  /** A forge was added or removed, so the project's repositories may be on another one, or on none. */
  forges_changed: { projectId: string };
  /** Their forge was removed. */
  pull_requests_dropped: { taskIds: string[] };
  forge_poll_due: { repositoryId: string };
  /** It was added, or its settings were saved. */
  repository_saved: { repositoryId: string };
  /** A fetch moved, added or removed one of its remote branches. */
  repository_fetched: { projectId: string; repositoryId: string };
  /** Commit, Merge, Push or a pull request changed a task's branch or its base. */
  work_delivered: { projectId: string; taskId: string };
  /** Its last commit or its state is another than before. */
  pull_request_changed: { taskId: string; pullRequestId: string };
  /** A failure of its pull request's CI went to the agent within the fix attempts, so the fix is to be pushed. */
  ci_failure_sent: { taskId: string };
  price_changed: { projectId: string; model: string };
  permission_closed: { sessionId: string; messageId: string; optionId: string | null };
  form_closed: { sessionId: string; messageId: string; reply: FormReply };
}

export type SignalName = keyof Signals;
