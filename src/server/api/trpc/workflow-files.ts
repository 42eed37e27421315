import { exportInput, importFileInput, importKandevInput, setSourceInput } from '@/domain/workflow-file-input';
import { procedure, router } from './procedure';

const file = procedure.input(importFileInput);
const kandev = procedure.input(importKandevInput);

export const workflowFilesRouter = router({
  export: procedure.input(exportInput).query(({ ctx, input }) => ctx.workflowFiles.export(ctx.actor, input.workflow)),
  // A mutation only because a query's input travels in the URL, where a file does not fit.
  preview: file.mutation(({ ctx, input }) => ctx.workflowFiles.preview(ctx.actor, input)),
  import: file.mutation(({ ctx, input }) => ctx.workflowFiles.import(ctx.actor, input)),
  previewKandev: kandev.query(({ ctx, input }) => ctx.workflowFiles.preview(ctx.actor, input)),
  importKandev: kandev.mutation(({ ctx, input }) => ctx.workflowFiles.import(ctx.actor, input)),
});

export const workflowSyncRouter = router({
  get: procedure.query(({ ctx }) => ctx.workflowSync.get(ctx.actor)),
  set: procedure.input(setSourceInput).mutation(({ ctx, input }) => ctx.workflowSync.set(ctx.actor, input)),
  run: procedure.mutation(({ ctx }) => ctx.workflowSync.run(ctx.actor)),
  remove: procedure.mutation(({ ctx }) => ctx.workflowSync.remove(ctx.actor)),
});
