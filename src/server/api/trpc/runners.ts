import { addRunnerInput, editRunnerInput, runnerReference } from '@/domain/runner-input';
import { procedure, relay, resumable, router } from './procedure';

export const runnersRouter = router({
  list: procedure.query(({ ctx }) => ctx.runners.overview(ctx.actor)),
  follow: procedure
    .input(resumable)
    .subscription((call) => relay(call, ({ signal }) => call.ctx.runners.follow(call.ctx.actor, signal))),
  add: procedure.input(addRunnerInput).mutation(({ ctx, input }) => ctx.runnerCommands.add(ctx.actor, input)),
  edit: procedure.input(editRunnerInput).mutation(({ ctx, input }) => ctx.runnerCommands.edit(ctx.actor, input)),
  revoke: procedure.input(runnerReference).mutation(({ ctx, input }) => ctx.runnerCommands.revoke(ctx.actor, input.id)),
});
