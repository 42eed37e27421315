import { z } from 'zod';
import { identifier, requiredText } from '@/domain/fields';
import { limits } from '@/domain/limits';
import { procedure, router } from './procedure';

export const tokensRouter = (service: 'ciTokens' | 'personalTokens') =>
  router({
    list: procedure.query(({ ctx }) => ctx[service].list(ctx.actor)),
    create: procedure
      .input(z.object({ name: requiredText(limits.nameCharacters) }))
      .mutation(({ ctx, input }) => ctx[service].create(ctx.actor, input.name)),
    revoke: procedure
      .input(z.object({ id: identifier }))
      .mutation(({ ctx, input }) => ctx[service].revoke(ctx.actor, input.id)),
  });
