import { remoteChoiceInput, updateInput } from '@/domain/branch-input';
import { longPoll, router } from './procedure';

// Both wait for a remote.
export const branchesRouter = router({
  update: longPoll.input(updateInput).mutation(({ ctx, input }) => ctx.branches.update(ctx.actor, input)),
  settleRemote: longPoll
    .input(remoteChoiceInput)
    .mutation(({ ctx, input }) => ctx.branches.settleRemote(ctx.actor, input)),
});
