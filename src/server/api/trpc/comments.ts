import {
  commentCommand,
  commentReplyInput,
  editCommentInput,
  readMentionsInput,
  resolveThreadInput,
  reviewRequestInput,
  sendCommentsInput,
  startThreadInput,
  submitReviewInput,
} from '@/domain/comment-input';
import { taskReference } from '@/domain/task-input';
import { procedure, router } from './procedure';

export const commentsRouter = router({
  list: procedure.input(taskReference).query(({ ctx, input }) => ctx.comments.list(ctx.actor, input.taskId)),
  places: procedure.input(taskReference).query(({ ctx, input }) => ctx.comments.places(ctx.actor, input.taskId)),
  start: procedure.input(startThreadInput).mutation(({ ctx, input }) => ctx.comments.start(ctx.actor, input)),
  reply: procedure.input(commentReplyInput).mutation(({ ctx, input }) => ctx.comments.reply(ctx.actor, input)),
  edit: procedure.input(editCommentInput).mutation(({ ctx, input }) => ctx.comments.edit(ctx.actor, input)),
  remove: procedure.input(commentCommand).mutation(({ ctx, input }) => ctx.comments.remove(ctx.actor, input)),
  resolve: procedure.input(resolveThreadInput).mutation(({ ctx, input }) => ctx.comments.resolve(ctx.actor, input)),
  send: procedure.input(sendCommentsInput).mutation(({ ctx, input }) => ctx.comments.send(ctx.actor, input)),
  readMentions: procedure
    .input(readMentionsInput)
    .mutation(({ ctx, input }) => ctx.comments.readMentions(ctx.actor, input)),
});

export const reviewsRouter = router({
  request: procedure.input(reviewRequestInput).mutation(({ ctx, input }) => ctx.reviews.request(ctx.actor, input)),
  withdraw: procedure.input(reviewRequestInput).mutation(({ ctx, input }) => ctx.reviews.withdraw(ctx.actor, input)),
  prepare: procedure.input(taskReference).query(({ ctx, input }) => ctx.reviews.prepare(ctx.actor, input.taskId)),
  submit: procedure.input(submitReviewInput).mutation(({ ctx, input }) => ctx.reviews.submit(ctx.actor, input)),
});
