import type { Person } from '@/domain/access';

/** How a lower concept reaches a higher one without importing it. Signals stay inside the server. */
export interface Signals {
  project_created: { projectId: string };
  workflow_changed: { projectId: string; workflowId: string };
  /** It is about to be deleted, and holds tasks. */
  step_dropped: { stepId: string; toStepId: string; person: Person };
  /** A task entered a step that starts its agent. */
  agent_due: { taskId: string };
  task_ended: { taskId: string; how: 'completed' | 'failed' | 'cancelled' | 'archived' };
  /** Its folder was made anew, so a process that stands in the old one is of no use. */
  workspace_replaced: { workspaceId: string };
  /** Its state or generation changed, or it was deleted. */
  session_changed: { sessionId: string };
  permission_closed: { sessionId: string; messageId: string; optionId: string | null };
}

export type SignalName = keyof Signals;
