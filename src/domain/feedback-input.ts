import { z } from 'zod';
import { identifier, requiredText } from './fields';
import { because } from './input-problems';
import { limits } from './limits';
import { phrase } from './phrase';
import { taskCommand } from './task-input';

export const sendThreadsInput = taskCommand.extend({
  threadIds: z.array(identifier).min(1, because(phrase`must name a thread`)).max(limits.largestPage),
});
export type SendThreadsInput = z.infer<typeof sendThreadsInput>;

export const threadReplyInput = taskCommand.extend({ threadId: identifier, text: requiredText(limits.noteCharacters) });
export type ThreadReplyInput = z.infer<typeof threadReplyInput>;

export const replyCommand = taskCommand.extend({ replyId: identifier });
export type ReplyCommand = z.infer<typeof replyCommand>;
