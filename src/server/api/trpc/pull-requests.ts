import {
  editPullRequestInput,
  mergeWhenReadyInput,
  openPullRequestInput,
  pullRequestAddress,
} from '@/domain/pull-request-input';
import { longPoll, router } from './procedure';

// Each waits for a forge, which may hang.
export const pullRequestsRouter = router({
  describe: longPoll
    .input(pullRequestAddress)
    .query(({ ctx, input }) => ctx.pullRequestCommands.describe(ctx.actor, input)),
  open: longPoll
    .input(openPullRequestInput)
    .mutation(({ ctx, input }) => ctx.pullRequestCommands.open(ctx.actor, input)),
  edit: longPoll
    .input(editPullRequestInput)
    .mutation(({ ctx, input }) => ctx.pullRequestCommands.edit(ctx.actor, input)),
  refresh: longPoll
    .input(pullRequestAddress)
    .mutation(({ ctx, input }) => ctx.pullRequestCommands.refresh(ctx.actor, input)),
  mergeWhenReady: longPoll
    .input(mergeWhenReadyInput)
    .mutation(({ ctx, input }) => ctx.pullRequestCommands.mergeWhenReady(ctx.actor, input)),
});
