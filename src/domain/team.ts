import type { Role } from './access';

export interface Teammate {
  id: string;
  name: string;
  role: Role;
}

export type ActivityAction =
  | 'assigned'
  | 'unassigned'
  | 'edited'
  | 'archived'
  | 'unarchived'
  | 'wrote'
  | 'stopped'
  | 'allowed'
  | 'refused'
  | 'approved'
  | 'rejected'
  | 'committed'
  | 'merged'
  | 'pushed'
  | 'proposed'
  | 'updated'
  | 'asked_review'
  | 'edited_file'
  | 'reverted'
  | 'rewound'
  | 'kept';

/** Something that a person did to a task, other than moving it. */
export interface Activity {
  id: string;
  action: ActivityAction;
  subject: string;
  by: string;
  at: string;
}
