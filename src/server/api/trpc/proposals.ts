import { z } from 'zod';
import { acceptProposalInput } from '@/domain/proposal-input';
import { repositoryPath } from '@/domain/task-input';
import { acceptProposal, readProposal } from '../../proof/proposals/proposals';
import { procedure, router } from './procedure';

export const proposalsRouter = router({
  get: procedure
    .input(z.object({ path: repositoryPath }))
    .query(({ ctx, input }) => readProposal(ctx, ctx.actor, input.path)),
  accept: procedure.input(acceptProposalInput).mutation(({ ctx, input }) => acceptProposal(ctx, ctx.actor, input)),
});
