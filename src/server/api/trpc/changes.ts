import { markViewedInput, pathInput, revertInput, saveFileInput, workspaceAddress } from '@/domain/workspace-input';
import { procedure, router } from './procedure';

const addressed = procedure.input(workspaceAddress);

export const changesRouter = router({
  seen: addressed.query(({ ctx, input }) => ctx.changeReview.seen(ctx.actor, input)),
  markViewed: procedure
    .input(markViewedInput)
    .mutation(({ ctx, input }) => ctx.changeReview.markViewed(ctx.actor, input)),
  recordLook: addressed.mutation(({ ctx, input }) => ctx.changeReview.recordLook(ctx.actor, input)),
  editableFile: procedure.input(pathInput).query(({ ctx, input }) => ctx.changeReview.editableFile(ctx.actor, input)),
  saveFile: procedure.input(saveFileInput).mutation(({ ctx, input }) => ctx.changeReview.saveFile(ctx.actor, input)),
  revert: procedure.input(revertInput).mutation(({ ctx, input }) => ctx.changeReview.revert(ctx.actor, input)),
});
