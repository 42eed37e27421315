import { z } from 'zod';
import { identifier, innerPath, requiredText, text } from './fields';
import { because } from './input-problems';
import { limits } from './limits';
import { phrase } from './phrase';
import { taskCommand, taskReference } from './task-input';
import { reviewDecisions } from './task-review';

const commentText = requiredText(limits.noteCharacters);

const pickedLines = z.object({
  kind: z.literal('lines'),
  repositoryId: identifier,
  path: innerPath,
  side: z.enum(['old', 'new']),
  start: z.int32().min(1),
  lines: z.array(text(1000)).min(1).max(limits.commentedLines),
});
export type PickedLines = z.infer<typeof pickedLines>;

export const startThreadInput = taskCommand.extend({
  subject: z.discriminatedUnion('kind', [
    pickedLines,
    z.object({
      kind: z.literal('plan'),
      source: z.enum(['chat', 'saved']),
      quote: requiredText(limits.noteCharacters),
    }),
    z.object({ kind: z.literal('note') }),
  ]),
  text: commentText,
});
export type StartThreadInput = z.infer<typeof startThreadInput>;

export const commentReplyInput = taskCommand.extend({ threadId: identifier, text: commentText });
export type CommentReplyInput = z.infer<typeof commentReplyInput>;

export const commentCommand = taskCommand.extend({ commentId: identifier });
export type CommentCommand = z.infer<typeof commentCommand>;

export const editCommentInput = commentCommand.extend({ text: commentText });
export type EditCommentInput = z.infer<typeof editCommentInput>;

export const resolveThreadInput = taskCommand.extend({ threadId: identifier, isResolved: z.boolean() });
export type ResolveThreadInput = z.infer<typeof resolveThreadInput>;

export const sendCommentsInput = taskCommand.extend({
  threadIds: z.array(identifier).min(1, because(phrase`must name a thread`)).max(limits.largestPage),
  /** Those of them that the sender knows to have been sent before. */
  resentIds: z.array(identifier).max(limits.largestPage).default([]),
  sessionId: identifier.optional(),
  /** The agent is to revise its plan, and change nothing yet. */
  planFirst: z.boolean().optional(),
});
export type SendCommentsInput = z.infer<typeof sendCommentsInput>;

/** Without a thread, all the caller's mentions in the task. */
export const readMentionsInput = taskReference.extend({ threadId: identifier.optional() });
export type ReadMentionsInput = z.infer<typeof readMentionsInput>;

/** `person` is an id or an email address. */
export const reviewRequestInput = taskCommand.extend({ person: requiredText(320) });
export type ReviewRequestInput = z.infer<typeof reviewRequestInput>;

export const submitReviewInput = taskCommand.extend({
  decision: z.enum(reviewDecisions),
  text: text(limits.noteCharacters).pipe(z.string().trim()).default(''),
  /** The files that the reviewer looked at, as `reviews.prepare` named them. */
  tree: text(1000).nullable(),
});
export type SubmitReviewInput = z.infer<typeof submitReviewInput>;
