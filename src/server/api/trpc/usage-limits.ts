import { chatCommand } from '@/domain/session-input';
import { continueLaterInput, switchAgentInput } from '@/domain/usage-limit-input';
import { procedure, router } from './procedure';

export const usageLimitsRouter = router({
  continueLater: procedure
    .input(continueLaterInput)
    .mutation(({ ctx, input }) => ctx.limitCommands.continueLater(ctx.actor, input)),
  cancelContinue: procedure
    .input(chatCommand)
    .mutation(({ ctx, input }) => ctx.limitCommands.cancelContinue(ctx.actor, input)),
  tryNow: procedure.input(chatCommand).mutation(({ ctx, input }) => ctx.limitCommands.tryNow(ctx.actor, input)),
  switchAgent: procedure
    .input(switchAgentInput)
    .mutation(({ ctx, input }) => ctx.limitCommands.switchAgent(ctx.actor, input)),
});
