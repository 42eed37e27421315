/** The most tasks that one poll of a repository makes. The other labelled issues follow at the next polls. */
export const TASKS_PER_POLL = 5;

export interface RefusedIssue {
  number: number;
  url: string;
  title: string;
  /** Who set the label without write access. Null if the forge does not say who did. */
  labelledBy: string | null;
  /** Set if the forge would not tell whether that person has write access: its reason. */
  problem?: string;
}

/** A repository's label that makes tasks of its issues. */
export interface IssueLabel {
  label: string;
  agentId: string;
  workflowId: string;
  /** Why the last poll could make no task. */
  problem: string | null;
  refused: RefusedIssue[];
}
