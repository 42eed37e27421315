import { createWorkflowInput, updateWorkflowInput, workflowCommand, workflowReference } from '@/domain/workflow-input';
import { procedure, router } from './procedure';

const command = procedure.input(workflowCommand);

export const workflowsRouter = router({
  list: procedure.query(({ ctx }) => ctx.workflows.list(ctx.actor)),
  countTasks: procedure
    .input(workflowReference)
    .query(({ ctx, input }) => ctx.workflows.countTasks(ctx.actor, input.workflowId)),
  create: procedure.input(createWorkflowInput).mutation(({ ctx, input }) => ctx.workflows.create(ctx.actor, input)),
  update: procedure.input(updateWorkflowInput).mutation(({ ctx, input }) => ctx.workflows.update(ctx.actor, input)),
  duplicate: command.mutation(({ ctx, input }) => ctx.workflows.duplicate(ctx.actor, input)),
  delete: command.mutation(({ ctx, input }) => ctx.workflows.delete(ctx.actor, input)),
});
