import {
  addTerminalInput,
  checkoutAddress,
  closeTerminalInput,
  renameTerminalInput,
  terminalAddress,
  terminalInput,
} from '@/domain/workspace-input';
import { procedure, relay, resumable, router } from './procedure';

export const terminalRouter = router({
  follow: procedure
    .input(terminalAddress)
    .input(resumable)
    .subscription((call) =>
      relay(call, async (options) => (await call.ctx.workspace.terminal(call.ctx.actor, call.input)).follow(options)),
    ),
  type: procedure
    .input(terminalInput)
    .mutation(async ({ ctx, input }) => (await ctx.workspace.terminal(ctx.actor, input)).type(input.data, input.size)),
  restart: procedure.input(terminalAddress).mutation(async ({ ctx, input }) => {
    await ctx.workspace.terminal(ctx.actor, input, { restart: true });
  }),

  followTabs: procedure
    .input(checkoutAddress)
    .input(resumable)
    .subscription((call) =>
      relay(call, async ({ signal }) =>
        (await call.ctx.workspace.terminalTabs(call.ctx.actor, call.input)).follow(signal),
      ),
    ),
  add: procedure
    .input(addTerminalInput)
    .mutation(async ({ ctx, input }) => (await ctx.workspace.terminalTabs(ctx.actor, input)).add(input)),
  rename: procedure
    .input(renameTerminalInput)
    .mutation(async ({ ctx, input }) =>
      (await ctx.workspace.terminalTabs(ctx.actor, input)).rename(input.terminalId, input.name),
    ),
  close: procedure
    .input(closeTerminalInput)
    .mutation(async ({ ctx, input }) => (await ctx.workspace.terminalTabs(ctx.actor, input)).close(input.terminalId)),
});
