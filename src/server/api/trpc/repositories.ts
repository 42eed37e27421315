import {
  addFolderInput,
  browseInput,
  cloneInput,
  cloneReference,
  followCloneInput,
  forgeSearchInput,
  removeRepositoryInput,
  repositoryInput,
} from '@/domain/repository-input';
import { longPoll, procedure, router } from './procedure';

// Those that wait for a remote are long polls, so that one that hangs does not hold up the caller's other calls.
export const repositoriesRouter = router({
  list: procedure.query(({ ctx }) => ctx.repositoryCommands.list(ctx.actor)),
  browse: procedure.input(browseInput).query(({ ctx, input }) => ctx.repositoryCommands.browse(ctx.actor, input.path)),
  searchForge: longPoll
    .input(forgeSearchInput)
    .query(({ ctx, input }) => ctx.repositoryCommands.searchForge(ctx.actor, input)),

  addFolder: procedure
    .input(addFolderInput)
    .mutation(({ ctx, input }) => ctx.repositoryCommands.addFolder(ctx.actor, input.path)),
  clone: procedure.input(cloneInput).mutation(({ ctx, input }) => ctx.repositoryCommands.clone(ctx.actor, input.url)),
  followClone: longPoll
    .input(followCloneInput)
    .query(({ ctx, input }) => ctx.repositoryCommands.followClone(ctx.actor, input.cloneId, input.after)),
  cancelClone: procedure
    .input(cloneReference)
    .mutation(({ ctx, input }) => ctx.repositoryCommands.cancelClone(ctx.actor, input.cloneId)),

  fetch: longPoll
    .input(repositoryInput)
    .mutation(({ ctx, input }) => ctx.repositoryCommands.fetch(ctx.actor, input.repositoryId)),

  previewRemoval: procedure
    .input(repositoryInput)
    .query(({ ctx, input }) => ctx.repositoryCommands.previewRemoval(ctx.actor, input.repositoryId)),
  remove: procedure
    .input(removeRepositoryInput)
    .mutation(({ ctx, input }) => ctx.repositoryCommands.remove(ctx.actor, input)),
});
