import { searchInput } from '@/domain/search-input';
import { procedure, router } from './procedure';

export const searchRouter = router({
  messages: procedure.input(searchInput).query(({ ctx, input }) => {
    // Changes give way to reads, and this read may be waiting for the indexer's changes.
    ctx.endRead();
    return ctx.search.messages(ctx.actor, input);
  }),
});
