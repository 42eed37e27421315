import { isAbsolute } from 'node:path';
import { z } from 'zod';
import { backUpRunning } from '../../backup/backup';
import { procedure, router } from './procedure';

export const backupRouter = router({
  create: procedure
    .input(z.object({ file: z.string().refine(isAbsolute, 'Give an absolute path.') }))
    .mutation(({ ctx, input }) => backUpRunning(ctx.db, ctx.actor, input.file)),
});
