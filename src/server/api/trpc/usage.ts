import { taskCommand, taskReference } from '@/domain/task-input';
import {
  hookResultInput,
  importInput,
  linkInput,
  periodInput,
  priceInput,
  reportInput,
  unlinkInput,
} from '@/domain/usage-input';
import { readPrice, savePrice } from '../../usage/price-overrides';
import { readScoreboard } from '../../usage/scoreboard/read-scoreboard';
import { scoreboardCsv } from '../../usage/scoreboard/scoreboard-csv';
import { procedure, router } from './procedure';

export const usageRouter = router({
  status: procedure.query(({ ctx }) => ctx.importer.status(ctx.actor)),
  import: procedure.input(importInput).mutation(({ ctx, input }) => ctx.importer.import(ctx.actor, input)),
  turnOff: procedure.mutation(({ ctx }) => ctx.importer.turnOff(ctx.actor)),
  report: procedure.input(reportInput).query(({ ctx, input }) => ctx.usageReports.report(ctx.actor, input)),
  csv: procedure.input(periodInput).query(({ ctx, input }) => ctx.usageReports.csv(ctx.actor, input)),
  scoreboard: procedure.input(periodInput).query(({ ctx, input }) => readScoreboard(ctx.db, ctx.actor, input)),
  scoreboardCsv: procedure
    .input(periodInput)
    .query(async ({ ctx, input }) => scoreboardCsv(await readScoreboard(ctx.db, ctx.actor, input))),
  price: procedure
    .input(priceInput.pick({ model: true }))
    .query(({ ctx, input }) => readPrice(ctx.db, ctx.actor, input.model, ctx.clock.now())),
  savePrice: procedure.input(priceInput).mutation(({ ctx, input }) => savePrice(ctx.log, ctx.actor, input)),
});

export const observedRouter = router({
  list: procedure.input(taskReference).query(({ ctx, input }) => ctx.observed.list(ctx.actor, input.taskId)),
  link: procedure.input(linkInput).mutation(({ ctx, input }) => ctx.observed.link(ctx.actor, input)),
  unlink: procedure.input(unlinkInput).mutation(({ ctx, input }) => ctx.observed.unlink(ctx.actor, input)),
  continueHere: procedure.input(taskCommand).mutation(({ ctx, input }) => ctx.observed.continueHere(ctx.actor, input)),
  hookResult: procedure
    .input(hookResultInput)
    .mutation(({ ctx, input }) => ctx.outsideRecords.hookResult(ctx.actor, input)),
});
