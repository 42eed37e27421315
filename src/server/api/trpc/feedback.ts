import { z } from 'zod';
import { replyCommand, sendThreadsInput, threadReplyInput } from '@/domain/feedback-input';
import { identifier } from '@/domain/fields';
import { longPoll, procedure, router } from './procedure';

export const feedbackRouter = router({
  threads: procedure
    .input(z.object({ taskId: identifier }))
    .query(({ ctx, input }) => ctx.feedback.threads.list(ctx.actor, input.taskId)),
  send: procedure.input(sendThreadsInput).mutation(({ ctx, input }) => ctx.feedback.threads.send(ctx.actor, input)),
  reply: procedure.input(threadReplyInput).mutation(({ ctx, input }) => ctx.feedback.threads.reply(ctx.actor, input)),
  // These two can wait for a forge that hangs, which must not hold up the caller's other calls.
  postReply: longPoll
    .input(replyCommand)
    .mutation(({ ctx, input }) => ctx.feedback.threads.postReply(ctx.actor, input)),
  discardReply: longPoll
    .input(replyCommand)
    .mutation(({ ctx, input }) => ctx.feedback.threads.discardReply(ctx.actor, input)),
});
