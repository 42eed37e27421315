import { z } from 'zod';
import { identifier } from '@/domain/fields';
import { taskReference } from '@/domain/task-input';
import { pushSubscriptionInput } from '@/domain/team-input';
import { procedure, relay, resumable, router } from './procedure';

export const presenceRouter = router({
  follow: procedure
    .input(resumable.extend({ taskId: identifier.nullable() }))
    .subscription((call) =>
      relay(call, ({ signal }) => call.ctx.presence.follow(call.ctx.actor, call.input.taskId, signal)),
    ),
  type: procedure
    .input(taskReference.extend({ isTyping: z.boolean() }))
    .mutation(({ ctx, input }) => ctx.presence.type(ctx.actor, input.taskId, input.isTyping)),
});

export const pushRouter = router({
  status: procedure.query(({ ctx }) => ctx.push.status(ctx.actor)),
  subscribe: procedure.input(pushSubscriptionInput).mutation(({ ctx, input }) => ctx.push.subscribe(ctx.actor, input)),
  unsubscribe: procedure.mutation(({ ctx }) => ctx.push.unsubscribe(ctx.actor)),
  test: procedure.mutation(({ ctx }) => ctx.push.test(ctx.actor)),
});
