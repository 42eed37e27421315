import { agentReference, saveAgentInput } from '@/domain/agent-input';
import { procedure, router } from './procedure';

const onAgent = procedure.input(agentReference);

export const agentsRouter = router({
  list: procedure.query(({ ctx }) => ctx.agents.list(ctx.actor)),
  save: procedure.input(saveAgentInput).mutation(({ ctx, input }) => ctx.agents.save(ctx.actor, input)),
  remove: onAgent.mutation(({ ctx, input }) => ctx.agents.remove(ctx.actor, input.id)),
  install: onAgent.mutation(({ ctx, input }) => ctx.agentSetup.install(ctx.actor, input.id)),
  check: onAgent.mutation(({ ctx, input }) => ctx.agentSetup.check(ctx.actor, input.id)),
});
