import { z } from 'zod';
import { identifier } from '@/domain/fields';
import {
  attentionInput,
  evidenceReference,
  receiptInput,
  removeCheckInput,
  resolveFindingInput,
  saveRepositoryCheckInput,
  saveTaskCheckInput,
} from '@/domain/proof-input';
import { taskCommand } from '@/domain/task-input';
import { procedure, router } from './procedure';

const onTask = z.object({ taskId: identifier });
const command = procedure.input(taskCommand);

export const proofRouter = router({
  receipt: procedure.input(receiptInput).query(({ ctx, input }) => ctx.receipts.receipt(ctx.actor, input)),
  markdown: procedure.input(onTask).query(({ ctx, input }) => ctx.receipts.markdown(ctx.actor, input)),
  turnResults: procedure
    .input(onTask.extend({ sessionId: identifier }))
    .query(({ ctx, input }) => ctx.receipts.turnResults(ctx.actor, input)),
  output: procedure.input(evidenceReference).query(({ ctx, input }) => ctx.receipts.output(ctx.actor, input)),
  repositoryChecks: procedure
    .input(z.object({ repositoryId: identifier }))
    .query(({ ctx, input }) => ctx.proofCommands.repositoryChecks(ctx.actor, input.repositoryId)),
  saveTaskCheck: procedure
    .input(saveTaskCheckInput)
    .mutation(({ ctx, input }) => ctx.proofCommands.saveTaskCheck(ctx.actor, input)),
  saveRepositoryCheck: procedure
    .input(saveRepositoryCheckInput)
    .mutation(({ ctx, input }) => ctx.proofCommands.saveRepositoryCheck(ctx.actor, input)),
  removeCheck: procedure
    .input(removeCheckInput)
    .mutation(({ ctx, input }) => ctx.proofCommands.removeCheck(ctx.actor, input)),
  run: command.mutation(({ ctx, input }) => ctx.proofCommands.run(ctx.actor, input)),
  sendFailure: command.mutation(({ ctx, input }) => ctx.proofCommands.sendFailure(ctx.actor, input)),
  resolveFinding: procedure
    .input(resolveFindingInput)
    .mutation(({ ctx, input }) => ctx.proofCommands.resolveFinding(ctx.actor, input)),
});

export const attentionRouter = router({
  page: procedure.input(attentionInput).query(({ ctx, input }) => ctx.attention.page(ctx.actor, input)),
  requests: procedure.query(({ ctx }) => ctx.attention.requests(ctx.actor)),
});
