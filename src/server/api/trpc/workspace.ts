import {
  changesInput,
  deliveryInput,
  fileChangeInput,
  findFilesInput,
  folderInput,
  pathInput,
  reopenInput,
  rewindInput,
  workspaceAddress,
} from '@/domain/workspace-input';
import { procedure, relay, resumable, router } from './procedure';

const addressed = procedure.input(workspaceAddress);
const reopening = procedure.input(reopenInput);
const delivery = procedure.input(deliveryInput);

export const workspaceRouter = router({
  restore: reopening.mutation(({ ctx, input }) => ctx.workspace.restore(ctx.actor, input)),
  recreate: reopening.mutation(({ ctx, input }) => ctx.workspace.recreate(ctx.actor, input)),
  skipSetup: addressed.mutation(({ ctx, input }) => ctx.workspace.skipSetup(ctx.actor, input)),
  archivePreview: addressed.query(({ ctx, input }) => ctx.workspace.archivePreview(ctx.actor, input)),
  watch: addressed
    .input(resumable)
    .subscription((call) => relay(call, ({ signal }) => call.ctx.workspace.watch(call.ctx.actor, call.input, signal))),

  changes: procedure.input(changesInput).query(async ({ ctx, input }) => {
    const changes = await ctx.workspace.changes(ctx.actor, input);
    // Nothing announces a commit to a local base, and whoever reads this is about to merge.
    ctx.branches.renewTask(input.taskId);
    return changes;
  }),
  fileChange: procedure.input(fileChangeInput).query(({ ctx, input }) => ctx.workspace.fileChange(ctx.actor, input)),
  folder: procedure.input(folderInput).query(({ ctx, input }) => ctx.workspace.folder(ctx.actor, input)),
  file: procedure.input(pathInput).query(({ ctx, input }) => ctx.workspace.file(ctx.actor, input)),
  findFiles: procedure.input(findFilesInput).query(({ ctx, input }) => ctx.workspace.findFiles(ctx.actor, input)),

  snapshots: addressed.query(({ ctx, input }) => ctx.workspace.snapshots(ctx.actor, input)),
  rewind: procedure.input(rewindInput).mutation(({ ctx, input }) => ctx.workspace.rewind(ctx.actor, input)),
  commit: delivery.mutation(({ ctx, input }) => ctx.workspace.commit(ctx.actor, input)),
  merge: delivery.mutation(({ ctx, input }) => ctx.workspace.merge(ctx.actor, input)),
  push: delivery.mutation(({ ctx, input }) => ctx.workspace.push(ctx.actor, input)),
  pullRequest: delivery.mutation(({ ctx, input }) => ctx.pullRequestCommands.open(ctx.actor, input)),
});
