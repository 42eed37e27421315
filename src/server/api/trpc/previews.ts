import { previewTicketInput, restartPreviewInput } from '@/domain/preview-input';
import { repositoryInput } from '@/domain/repository-input';
import { checkoutAddress } from '@/domain/workspace-input';
import { signInTagOf } from '../credentials';
import { procedure, relay, resumable, router } from './procedure';

const addressed = procedure.input(checkoutAddress);

export const previewRouter = router({
  suggest: procedure
    .input(repositoryInput)
    .query(({ ctx, input }) => ctx.previews.suggest(ctx.actor, input.repositoryId)),
  follow: addressed
    .input(resumable)
    .subscription((call) => relay(call, ({ signal }) => call.ctx.previews.follow(call.ctx.actor, call.input, signal))),
  start: addressed.mutation(({ ctx, input }) => ctx.previews.start(ctx.actor, input)),
  restart: procedure.input(restartPreviewInput).mutation(({ ctx, input }) => ctx.previews.restart(ctx.actor, input)),
  stop: addressed.mutation(({ ctx, input }) => ctx.previews.stop(ctx.actor, input)),
  ticket: procedure.input(previewTicketInput).mutation(async ({ ctx, input }) => {
    const { cookie } = ctx.credentials;
    const ticket = await ctx.previews.issueTicket(ctx.actor, ctx.credentials, input);
    return { ...ticket, signInTag: cookie ? signInTagOf(cookie) : null };
  }),
});
