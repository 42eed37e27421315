import { agentReference } from '@/domain/agent-input';
import {
  answerRunInput,
  createScheduleInput,
  editScheduleInput,
  listRunsInput,
  pageInput,
  reconcileInput,
  retryRunInput,
  runReference,
  scheduleReference,
  updateScheduleInput,
} from '@/domain/run-input';
import { procedure, router } from './procedure';

export const schedulesRouter = router({
  list: procedure.input(pageInput).query(({ ctx, input }) => ctx.runQueries.schedules(ctx.actor, input)),
  get: procedure.input(scheduleReference).query(({ ctx, input }) => ctx.runQueries.schedule(ctx.actor, input.id)),
  affectedBy: procedure.input(agentReference).query(({ ctx, input }) => ctx.runQueries.affectedBy(ctx.actor, input.id)),
  create: procedure.input(createScheduleInput).mutation(({ ctx, input }) => ctx.schedules.create(ctx.actor, input)),
  edit: procedure.input(editScheduleInput).mutation(({ ctx, input }) => ctx.schedules.edit(ctx.actor, input)),
  update: procedure.input(updateScheduleInput).mutation(({ ctx, input }) => ctx.schedules.update(ctx.actor, input)),
});

export const runsRouter = router({
  list: procedure.input(listRunsInput).query(({ ctx, input }) => ctx.runQueries.runs(ctx.actor, input)),
  get: procedure.input(runReference).query(({ ctx, input }) => ctx.runQueries.run(ctx.actor, input.id)),
  questions: procedure.query(({ ctx }) => ctx.runQueries.questions(ctx.actor)),
  reply: procedure.input(answerRunInput).mutation(({ ctx, input }) => ctx.runCommands.reply(ctx.actor, input)),
  cancel: procedure.input(runReference).mutation(({ ctx, input }) => ctx.runCommands.cancel(ctx.actor, input.id)),
  retry: procedure.input(retryRunInput).mutation(({ ctx, input }) => ctx.runCommands.retry(ctx.actor, input)),
  reconcile: procedure.input(reconcileInput).mutation(({ ctx, input }) => ctx.runCommands.reconcile(ctx.actor, input)),
});
