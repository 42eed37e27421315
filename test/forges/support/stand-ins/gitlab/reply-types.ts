// The type of each reply, from gitbeaker. Where this departs from gitbeaker, it follows the examples in GitLab's API docs.

import type {
  CommitStatusSchema,
  DiscussionNotePositionBaseSchema,
  DiscussionNoteSchema,
  DiscussionSchema,
  IssueSchemaWithBasicLabels,
  LabelEventSchema,
  MergeRequestLevelMergeRequestApprovalSchema,
  MergeRequestReviewerSchema,
  MergeRequestSchemaWithBasicLabels,
  PersonalAccessTokenSchema,
  ProjectSchema,
  SimpleLabelSchema,
  SimpleMemberSchema,
  SimpleProjectSchema,
  SimpleUserSchema,
} from '@gitbeaker/rest';

/** Each of gitbeaker's types allows any other field too, which would let a misspelt one pass. */
type Known<T> = { [Key in keyof T as string extends Key ? never : Key]: T[Key] };
type Without<T, Keys extends keyof Known<T>> = Omit<Known<T>, Keys>;
type With<T, Fields> = Omit<Known<T>, keyof Fields> & Fields;
type Nullable<T, Keys extends keyof Known<T>> = With<T, { [Key in Keys]: Known<T>[Key] | null }>;

export type User = Without<Nullable<SimpleUserSchema, 'avatar_url'>, 'created_at'>;
export type Token = Without<Nullable<PersonalAccessTokenSchema, 'last_used_at'>, 'token'>;
export type Member = Without<Nullable<SimpleMemberSchema, 'avatar_url' | 'expires_at'>, 'email'>;

/** Of a project's many settings, the stand-in has only those that Taskproof reads. */
export type Project = Known<SimpleProjectSchema> & Pick<ProjectSchema, 'visibility' | 'merge_method' | 'squash_option'>;

type EmptyInAnIssue = 'description' | 'closed_at' | 'closed_by' | 'milestone' | 'due_date' | 'discussion_locked';
export type Issue = With<Nullable<IssueSchemaWithBasicLabels, EmptyInAnIssue>, { author: User }>;
export type LabelEvent = With<LabelEventSchema, { user: User; label: Known<SimpleLabelSchema> }>;

export type MergeRequest = With<
  MergeRequestSchemaWithBasicLabels,
  {
    author: User;
    merged_by: User | null;
    reviewers: User[];
    detailed_merge_status: MergeRequestSchemaWithBasicLabels['detailed_merge_status'] | 'requested_changes';
  }
>;
export type Reviewer = With<MergeRequestReviewerSchema, { user: User }>;
export type Approvals = With<
  Nullable<MergeRequestLevelMergeRequestApprovalSchema, 'description'>,
  { approved_by: { user: User }[] }
>;

type Position = Known<DiscussionNotePositionBaseSchema> & { old_line: number | null; new_line: number | null };
export type Note = With<DiscussionNoteSchema, { author: User; resolved?: boolean; position?: Position }>;
export type Discussion = With<DiscussionSchema, { notes: Note[] }>;

export type Status = With<Nullable<CommitStatusSchema, 'description' | 'target_url'>, { author: User }>;
