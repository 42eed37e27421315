import { answerFormInput, formCommand, setOptionInput } from '@/domain/agent-reply-input';
import { identifier } from '@/domain/fields';
import {
  answerInput,
  chatCommand,
  configureInput,
  editQueuedInput,
  holdQueuedInput,
  newAgentInput,
  queuedInput,
  replyInput,
  sendInput,
  stopInput,
  transcriptInput,
} from '@/domain/session-input';
import { procedure, relay, resumable, router } from './procedure';

const command = procedure.input(chatCommand);

export const chatRouter = router({
  transcript: procedure.input(transcriptInput).query(({ ctx, input }) => ctx.chatQueries.transcript(ctx.actor, input)),
  follow: procedure
    .input(resumable.extend({ taskId: identifier, sessionId: identifier }))
    .subscription((call) => relay(call, (options) => call.ctx.chatQueries.follow(call.ctx.actor, call.input, options))),

  send: procedure.input(sendInput).mutation(({ ctx, input }) => ctx.chatCommands.send(ctx.actor, input)),
  newAgent: procedure.input(newAgentInput).mutation(({ ctx, input }) => ctx.chatCommands.newAgent(ctx.actor, input)),
  resume: command.mutation(({ ctx, input }) => ctx.chatCommands.resume(ctx.actor, input)),
  restart: command.mutation(({ ctx, input }) => ctx.chatCommands.restart(ctx.actor, input)),
  sendAgain: command.mutation(({ ctx, input }) => ctx.chatCommands.sendAgain(ctx.actor, input)),
  stop: procedure.input(stopInput).mutation(({ ctx, input }) => ctx.chatCommands.stop(ctx.actor, input)),
  end: command.mutation(({ ctx, input }) => ctx.chatCommands.end(ctx.actor, input)),
  holdQueued: procedure
    .input(holdQueuedInput)
    .mutation(({ ctx, input }) => ctx.chatCommands.holdQueued(ctx.actor, input)),
  editQueued: procedure
    .input(editQueuedInput)
    .mutation(({ ctx, input }) => ctx.chatCommands.reviseQueued(ctx.actor, input)),
  removeQueued: procedure
    .input(queuedInput)
    .mutation(({ ctx, input }) => ctx.chatCommands.reviseQueued(ctx.actor, input)),
  answer: procedure.input(answerInput).mutation(({ ctx, input }) => ctx.chatCommands.answer(ctx.actor, input)),
  reply: procedure.input(replyInput).mutation(({ ctx, input }) => ctx.chatCommands.reply(ctx.actor, input)),
  answerForm: procedure
    .input(answerFormInput)
    .mutation(({ ctx, input }) => ctx.chatCommands.answerForm(ctx.actor, input)),
  declineForm: procedure
    .input(formCommand)
    .mutation(({ ctx, input }) => ctx.chatCommands.declineForm(ctx.actor, input)),
  takeOver: command.mutation(({ ctx, input }) => ctx.chatCommands.takeOver(ctx.actor, input)),
  setOption: procedure.input(setOptionInput).mutation(({ ctx, input }) => ctx.chatCommands.configure(ctx.actor, input)),
  configure: procedure.input(configureInput).mutation(({ ctx, input }) => ctx.chatCommands.configure(ctx.actor, input)),
});
