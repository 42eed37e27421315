import { z } from 'zod';
import { identifier, text } from '@/domain/fields';
import { limits } from '@/domain/limits';
import { taskReference } from '@/domain/task-input';
import { procedure, router } from './procedure';

export const workspaceRouter = router({
  changes: procedure
    .input(taskReference.extend({ limit: z.int().min(1).default(limits.changedFilesPage) }))
    .query(({ ctx, input }) => ctx.workspaceReader.changes(ctx.actor, input)),
  fileChange: procedure
    .input(taskReference.extend({ repositoryId: identifier, path: text(4096), whole: z.boolean().default(false) }))
    .query(({ ctx, input }) => ctx.workspaceReader.fileChange(ctx.actor, input)),
  findFiles: procedure
    .input(taskReference.extend({ query: text(200) }))
    .query(({ ctx, input }) => ctx.workspaceReader.findFiles(ctx.actor, input)),
});
