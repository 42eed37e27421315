import { addForgeInput, forgeInput, ownTokenInput, removeForgeInput } from '@/domain/forge-input';
import { longPoll, procedure, router } from './procedure';

// Those that ask a forge are long polls, so that one that hangs does not hold up the caller's other calls.
export const forgesRouter = router({
  list: procedure.query(({ ctx }) => ctx.forgeCommands.list(ctx.actor)),
  add: longPoll.input(addForgeInput).mutation(({ ctx, input }) => ctx.forgeCommands.add(ctx.actor, input)),
  remove: procedure.input(removeForgeInput).mutation(({ ctx, input }) => ctx.forgeCommands.remove(ctx.actor, input)),
  check: longPoll.input(forgeInput).mutation(({ ctx, input }) => ctx.forgeCommands.check(ctx.actor, input.forgeId)),
  webhook: procedure.input(forgeInput).query(({ ctx, input }) => ctx.forgeCommands.webhook(ctx.actor, input.forgeId)),
  setOwnToken: longPoll
    .input(ownTokenInput)
    .mutation(({ ctx, input }) => ctx.forgeCommands.setOwnToken(ctx.actor, input)),
  removeOwnToken: procedure
    .input(removeForgeInput)
    .mutation(({ ctx, input }) => ctx.forgeCommands.removeOwnToken(ctx.actor, input)),
});
