import { inboxPageInput } from '@/domain/inbox-input';
import { procedure, router } from './procedure';

export const inboxRouter = router({
  count: procedure.query(({ ctx }) => ctx.inbox.count(ctx.actor)),
  page: procedure.input(inboxPageInput).query(({ ctx, input }) => ctx.inbox.page(ctx.actor, input)),
});
