import { basename, join } from 'node:path';
import { z } from 'zod';
import { digest } from '@/common/secret';
import type { CleanCheckouts, CleanRequest, LentCheckouts, SetUpRecipe } from '../clean/clean';
import { placementForChecks } from '../containers/names';
import type { CheckoutRef, WorkspaceRef } from '../host';
import { Layout } from '../layout';
import { workspaceForRunner } from './for-runner';
import type { LentRepositories } from './lent-repositories';
import { eventOf, onText } from './remote-programs';
import type { RunnerPool } from './runner-pool';

const scratchId = z.string().regex(/^[a-z]+_[a-z0-9]{16}$/);
const lentSchema = z.object({ id: scratchId, setUpId: scratchId });

/** The runner sets up, saves and resets clean checkouts itself, from objects that the real repository has checked. */
export class RemoteCleanCheckouts implements Pick<CleanCheckouts, 'lend'> {
  constructor(
    private readonly runners: RunnerPool,
    private readonly repositories: LentRepositories,
  ) {}

  /** A set-up or a baseline of one runner serves no other, and those of a container serve no other workspace. */
  async recipeOn(workspace: WorkspaceRef, recipe: SetUpRecipe): Promise<SetUpRecipe> {
    const { placement } = workspace;
    const toolchain = placement?.kind === 'runner' && (await this.runners.connectionTo(workspace)).facts.toolchain;
    const image = placement?.kind === 'container' && placement.image;
    return { ...recipe, id: digest(JSON.stringify([recipe.id, placement?.id, toolchain, image])) };
  }

  async lend<Checkout extends CheckoutRef, Result>(
    { original, recipe, series, wanted, signal, onSetUpOutput }: CleanRequest<Checkout>,
    work: (lent: LentCheckouts<Checkout>) => Promise<Result>,
  ) {
    const placement = original.placement && placementForChecks(original.placement, series);
    const placed = { ...original, placement };
    await this.runners.reach(placed, { signal, log: onSetUpOutput });
    const connection = await this.runners.connectionTo(placed);
    const lent = await Promise.all(
      wanted.map(async ({ checkout, head, tree }) => ({
        head,
        tree,
        ...(await this.repositories.lendAll({ ...checkout, workspace: placed }, head, [tree], onSetUpOutput)),
      })),
    );

    signal.throwIfAborted();
    const outgoing = connection.start('lend', {
      original: workspaceForRunner(placed),
      recipe: { id: recipe.id, copied: lent.map(({ sent }) => sent.lent?.copied ?? []) },
      series,
      wanted: lent.map(({ sent, head, tree }) => ({ checkout: sent, head, tree })),
    });
    const { call } = outgoing;
    const giveUp = () => call.cancel();
    onText(call, 'log', onSetUpOutput);
    try {
      signal.addEventListener('abort', giveUp);
      outgoing.result.catch(() =>
        wanted.map(({ checkout }) => this.repositories.doubtMirror({ ...checkout, workspace: placed })),
      );
      const told = await eventOf(outgoing, 'lent').finally(() => {
        // From here on the work watches the signal, and the loan must outlast it.
        signal.removeEventListener('abort', giveUp);
        return Promise.all(lent.map(({ stored }) => stored));
      });
      const { id, setUpId } = lentSchema.parse(told);
      const folder = join(new Layout(connection.facts.folder).scratch, id);
      const workspace = { ...placed, id, folder, scratchOf: { id: original.id, folder: original.folder } };
      const place = (checkout: Checkout) => ({ ...checkout, workspace, path: join(folder, basename(checkout.path)) });
      return await work({ workspace, checkouts: wanted.map(({ checkout }) => place(checkout)), setUpId });
    } finally {
      giveUp();
    }
  }
}
