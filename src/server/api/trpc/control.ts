import {
  attemptCommand,
  attemptReference,
  controlStatusInput,
  decideApprovalInput,
  planInput,
  registerCommandInput,
  registerWorkspaceInput,
  requestApprovalInput,
} from '@/domain/control-input';
import { longPoll, procedure, router } from './procedure';

const read = procedure.input(attemptReference);
const command = procedure.input(attemptCommand);

export const controlRouter = router({
  status: procedure.input(controlStatusInput).query(({ ctx, input }) => ctx.control.queries.status(ctx.actor, input)),
  openApprovals: procedure.query(({ ctx }) => ctx.control.queries.openApprovals(ctx.actor)),
  attempt: read.query(({ ctx, input }) => ctx.control.queries.attempt(ctx.actor, input.id)),
  details: read.query(({ ctx, input }) => ctx.control.queries.details(ctx.actor, input.id)),
  wait: longPoll.input(attemptReference).query(({ ctx, input }) => ctx.control.queries.wait(ctx.actor, input.id)),
  registered: procedure.query(({ ctx }) => ctx.control.registry.list(ctx.actor)),
  registerWorkspace: procedure
    .input(registerWorkspaceInput)
    .mutation(({ ctx, input }) => ctx.control.registry.registerWorkspace(ctx.actor, input)),
  registerAgent: procedure
    .input(registerCommandInput)
    .mutation(({ ctx, input }) => ctx.control.registry.registerCommand(ctx.actor, input)),
  plan: procedure.input(planInput).mutation(({ ctx, input }) => ctx.control.commands.plan(ctx.actor, input)),
  requestApproval: procedure
    .input(requestApprovalInput)
    .mutation(({ ctx, input }) => ctx.control.commands.requestApproval(ctx.actor, input)),
  decideApproval: procedure
    .input(decideApprovalInput)
    .mutation(({ ctx, input }) => ctx.control.commands.decideApproval(ctx.actor, input)),
  launch: command.mutation(({ ctx, input }) => ctx.control.commands.launch(ctx.actor, input)),
  cancel: command.mutation(({ ctx, input }) => ctx.control.commands.cancel(ctx.actor, input)),
  retry: command.mutation(({ ctx, input }) => ctx.control.commands.retry(ctx.actor, input)),
  reconcile: procedure.mutation(({ ctx }) => ctx.control.commands.reconcile(ctx.actor)),
});
