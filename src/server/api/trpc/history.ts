import { forkInput, locateFileInput, messageAddress, resendInput } from '@/domain/history-input';
import { procedure, router } from './procedure';

const atMessage = procedure.input(messageAddress);

export const historyRouter = router({
  previewResend: atMessage.query(({ ctx, input }) => ctx.history.previewResend(ctx.actor, input)),
  resend: procedure.input(resendInput).mutation(({ ctx, input }) => ctx.history.resend(ctx.actor, input)),
  previewFork: atMessage.query(({ ctx, input }) => ctx.history.previewFork(ctx.actor, input)),
  fork: procedure.input(forkInput).mutation(({ ctx, input }) => ctx.history.fork(ctx.actor, input)),
  locateFile: procedure.input(locateFileInput).query(({ ctx, input }) => ctx.history.locateFile(ctx.actor, input)),
});
