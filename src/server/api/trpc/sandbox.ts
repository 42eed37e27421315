import { hostAnswerInput, hostInput, mountInput, sandboxSettingsInput } from '@/domain/sandbox-input';
import { procedure, router } from './procedure';

export const sandboxRouter = router({
  status: procedure.query(({ ctx }) => ctx.sandbox.status(ctx.actor)),
  save: procedure.input(sandboxSettingsInput).mutation(({ ctx, input }) => ctx.sandbox.save(ctx.actor, input)),
  allow: procedure.input(hostInput).mutation(({ ctx, input }) => ctx.sandbox.allow(ctx.actor, input.host)),
  disallow: procedure.input(hostInput).mutation(({ ctx, input }) => ctx.sandbox.disallow(ctx.actor, input.host)),
  mount: procedure.input(mountInput).mutation(({ ctx, input }) => ctx.sandbox.mount(ctx.actor, input.path)),
  unmount: procedure.input(mountInput).mutation(({ ctx, input }) => ctx.sandbox.unmount(ctx.actor, input.path)),
  answer: procedure.input(hostAnswerInput).mutation(({ ctx, input }) => ctx.sandbox.answer(ctx.actor, input)),
});
