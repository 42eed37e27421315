import { accountAddress, signInAddress, signInKeysInput, startSignInInput } from '@/domain/agent-account-input';
import { agentReference, saveAgentInput } from '@/domain/agent-input';
import { procedure, relay, resumable, router } from './procedure';

const onAgent = procedure.input(agentReference);
const onSignIn = procedure.input(signInAddress);

export const agentsRouter = router({
  list: procedure.query(({ ctx }) => ctx.agents.list(ctx.actor)),
  save: procedure.input(saveAgentInput).mutation(({ ctx, input }) => ctx.agents.save(ctx.actor, input)),
  remove: onAgent.mutation(({ ctx, input }) => ctx.agents.remove(ctx.actor, input.id)),
  install: onAgent.mutation(({ ctx, input }) => ctx.agentSetup.install(ctx.actor, input.id)),
  check: onAgent.mutation(({ ctx, input }) => ctx.agentSetup.check(ctx.actor, input.id)),

  accounts: procedure.query(({ ctx }) => ctx.agentAccounts.list(ctx.actor)),
  signInMethods: onAgent.mutation(({ ctx, input }) => ctx.agentAccounts.methods(ctx.actor, input.id)),
  startSignIn: procedure
    .input(startSignInInput)
    .mutation(({ ctx, input }) => ctx.agentAccounts.startSignIn(ctx.actor, input)),
  followSignIn: onSignIn
    .input(resumable)
    .subscription((call) =>
      relay(call, (options) => call.ctx.agentAccounts.follow(call.ctx.actor, call.input, options)),
    ),
  typeInSignIn: procedure
    .input(signInKeysInput)
    .mutation(({ ctx, input }) => ctx.agentAccounts.terminal(ctx.actor, input).type(input.data, input.size)),
  endSignIn: onSignIn.mutation(({ ctx, input }) => ctx.agentAccounts.endSignIn(ctx.actor, input)),
  signOut: procedure.input(accountAddress).mutation(({ ctx, input }) => ctx.agentAccounts.signOut(ctx.actor, input)),
});
