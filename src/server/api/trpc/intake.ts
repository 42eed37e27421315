import {
  allowCommitInput,
  labelReference,
  previewIssueInput,
  searchIssuesInput,
  setLabelInput,
  takeIssueInput,
} from '@/domain/intake-input';
import { taskCommand } from '@/domain/task-input';
import { longPoll, procedure, router } from './procedure';

// The first three wait for a forge, or for a clone.
export const intakeRouter = router({
  search: longPoll.input(searchIssuesInput).query(({ ctx, input }) => ctx.intake.queries.search(ctx.actor, input)),
  preview: longPoll
    .input(previewIssueInput)
    .query(({ ctx, input }) => ctx.intake.queries.preview(ctx.actor, input.url)),
  take: longPoll.input(takeIssueInput).mutation(({ ctx, input }) => ctx.intake.commands.take(ctx.actor, input)),
  allow: procedure.input(allowCommitInput).mutation(({ ctx, input }) => ctx.intake.provenPulls.allow(ctx.actor, input)),
  bringInAgain: procedure
    .input(taskCommand)
    .mutation(({ ctx, input }) => ctx.intake.provenPulls.bringInAgain(ctx.actor, input)),
  label: procedure
    .input(labelReference)
    .query(({ ctx, input }) => ctx.intake.labels.get(ctx.actor, input.repositoryId)),
  setLabel: procedure.input(setLabelInput).mutation(({ ctx, input }) => ctx.intake.labels.set(ctx.actor, input)),
});
