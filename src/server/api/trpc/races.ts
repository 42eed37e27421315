import { entrantFileInput, entrantReference, pickInput } from '@/domain/race-input';
import { taskReference } from '@/domain/task-input';
import { procedure, router } from './procedure';

export const racesRouter = router({
  show: procedure.input(taskReference).query(({ ctx, input }) => ctx.races.show(ctx.actor, input.taskId)),
  changes: procedure.input(entrantReference).query(({ ctx, input }) => ctx.races.changes(ctx.actor, input)),
  diff: procedure.input(entrantFileInput).query(({ ctx, input }) => ctx.races.diff(ctx.actor, input)),
  pick: procedure.input(pickInput).mutation(({ ctx, input }) => ctx.races.pick(ctx.actor, input)),
});
