import { accountAddress, signInKeysInput } from '@/domain/agent-account';
import { agentReference, saveAgentInput } from '@/domain/agent-input';
import { procedure, relay, resumable, router } from './procedure';

const onAgent = procedure.input(agentReference);
const onAccount = procedure.input(accountAddress);

export const agentsRouter = router({
  list: procedure.query(({ ctx }) => ctx.agents.list(ctx.actor)),
  save: procedure.input(saveAgentInput).mutation(({ ctx, input }) => ctx.agents.save(ctx.actor, input)),
  remove: onAgent.mutation(({ ctx, input }) => ctx.agents.remove(ctx.actor, input.id)),
  install: onAgent.mutation(({ ctx, input }) => ctx.agentSetup.install(ctx.actor, input.id)),
  check: onAgent.mutation(({ ctx, input }) => ctx.agentSetup.check(ctx.actor, input.id)),

  accounts: procedure.query(({ ctx }) => ctx.agentAccounts.list(ctx.actor)),
  startSignIn: onAccount.mutation(({ ctx, input }) => ctx.agentAccounts.startSignIn(ctx.actor, input)),
  followSignIn: onAccount
    .input(resumable)
    .subscription((call) =>
      relay(call, (options) => call.ctx.agentAccounts.terminal(call.ctx.actor, call.input).follow(options)),
    ),
  typeInSignIn: procedure
    .input(signInKeysInput)
    .mutation(({ ctx, input }) => ctx.agentAccounts.terminal(ctx.actor, input).type(input.data, input.size)),
  endSignIn: onAccount.mutation(({ ctx, input }) => ctx.agentAccounts.endSignIn(ctx.actor, input)),
  signOut: onAccount.mutation(({ ctx, input }) => ctx.agentAccounts.signOut(ctx.actor, input)),
});
