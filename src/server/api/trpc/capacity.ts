import { diskSettingsInput } from '@/domain/capacity-input';
import { taskReference } from '@/domain/task-input';
import { longPoll, procedure, relay, resumable, router } from './procedure';

export const capacityRouter = router({
  status: procedure.query(({ ctx }) => ctx.capacityQueries.status(ctx.actor)),
  follow: procedure
    .input(resumable)
    .subscription((call) => relay(call, ({ signal }) => call.ctx.capacityQueries.follow(call.ctx.actor, signal))),
  waitingOfTask: procedure
    .input(taskReference)
    .query(({ ctx, input }) => ctx.capacityQueries.waitingOfTask(ctx.actor, input.taskId)),

  disk: longPoll.query(({ ctx }) => ctx.diskQueries.use(ctx.actor)),
  previewFree: procedure
    .input(taskReference)
    .query(({ ctx, input }) => ctx.diskQueries.previewFree(ctx.actor, input.taskId)),
  free: procedure.input(taskReference).mutation(({ ctx, input }) => ctx.diskFreeing.free(ctx.actor, input.taskId)),
  diskSettings: procedure.query(({ ctx }) => ctx.diskFreeing.settings(ctx.actor)),
  saveDiskSettings: procedure
    .input(diskSettingsInput)
    .mutation(({ ctx, input }) => ctx.diskFreeing.saveSettings(ctx.actor, input)),
});
