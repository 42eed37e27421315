import { basename, join } from 'node:path';
import { z } from 'zod';
import { newId } from '@/common/id';
import { digest } from '@/common/secret';
import type { CleanCheckouts, CleanRequest, LentCheckouts, SetUpRecipe } from '../clean/clean';
import { placementForChecks } from '../containers/names';
import type { CheckoutRef, WorkspaceRef } from '../host';
import { Layout } from '../layout';
import { eventOf, onText } from '../link/call-events';
import type { LoanRequest } from '../runner/loans';
import { workspaceForRunner } from './for-runner';
import type { LentRepositories } from './lent-repositories';
import { type LentFolder, ReturnedFolders } from './returned-folders';
import type { RunnerConnection } from './runner-connection';
import type { RunnerPool } from './runner-pool';

const scratchId = z.string().regex(/^[a-z]+_[a-z0-9]{16}$/);
const folderSchema = z.object({ id: scratchId, setUpId: scratchId });

/** A request whose objects are on their way to its runner. */
interface SentRequest<Result> {
  connection: RunnerConnection;
  asked: LoanRequest;
  /** Fails, with the cause, if the objects did not arrive. */
  stored(): Promise<unknown>;
  doubtMirrors(): void;
  workIn(folder: LentFolder, loanId?: string): Promise<Result>;
}

/** The runner sets up, saves and resets clean checkouts itself, from objects that the real repository has checked. */
export class RemoteCleanCheckouts implements Pick<CleanCheckouts, 'lend'> {
  private readonly returned = new ReturnedFolders();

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
    request: CleanRequest<Checkout>,
    work: (lent: LentCheckouts<Checkout>) => Promise<Result>,
  ) {
    const sent = await this.send(request, work);
    request.signal.throwIfAborted();
    const known = request.isRepeatable && this.returned.take(sent.connection, request.recipe.id);
    const done = known && (await this.borrowAgain(sent, known));
    return done ? done.result : this.borrowAny(sent, request);
  }

  private async send<Checkout extends CheckoutRef, Result>(
    { original, recipe, series, wanted, signal, onSetUpOutput }: CleanRequest<Checkout>,
    work: (lent: LentCheckouts<Checkout>) => Promise<Result>,
  ): Promise<SentRequest<Result>> {
    const placed = { ...original, placement: original.placement && placementForChecks(original.placement, series) };
    await this.runners.reach(placed, { signal, log: onSetUpOutput });
    const connection = await this.runners.connectionTo(placed);
    const lent = await Promise.all(
      wanted.map(async ({ checkout, head, tree }) => ({
        head,
        tree,
        ...(await this.repositories.lendAll({ ...checkout, workspace: placed }, head, [tree], onSetUpOutput)),
      })),
    );
    return {
      connection,
      asked: {
        original: workspaceForRunner(placed),
        recipe: { id: recipe.id, copied: lent.map(({ sent }) => sent.lent?.copied ?? []) },
        series,
        wanted: lent.map(({ sent, head, tree }) => ({ checkout: sent, head, tree })),
      },
      stored: () => Promise.all(lent.map(({ stored }) => stored)),
      doubtMirrors: () => {
        for (const { checkout } of wanted) this.repositories.doubtMirror({ ...checkout, workspace: placed });
      },
      workIn({ id, setUpId }, loanId) {
        const folder = join(new Layout(connection.facts.folder).scratch, id);
        const workspace = { ...placed, id, folder, loanId, scratchOf: { id: original.id, folder: original.folder } };
        const place = (checkout: Checkout) => ({ ...checkout, workspace, path: join(folder, basename(checkout.path)) });
        return work({ workspace, checkouts: wanted.map(({ checkout }) => place(checkout)), setUpId });
      },
    };
  }

  /** Begins the work without waiting for the loan, which saves a round trip. Null if that was refused: then none of it ran. */
  private async borrowAgain<Result>(sent: SentRequest<Result>, folder: LentFolder) {
    const { connection, asked } = sent;
    const loanId = newId('loan');
    const outgoing = connection.start('lendAgain', { ...asked, loanId, folderId: folder.id });
    const [granted, done] = await Promise.allSettled([eventOf(outgoing, 'lent'), sent.workIn(folder, loanId)]);
    outgoing.call.cancel();
    if (granted.status === 'rejected') return null;
    this.returned.put(connection, asked.recipe.id, folder);
    if (done.status === 'rejected') throw done.reason;
    return { result: done.value };
  }

  private async borrowAny<Result>(
    sent: SentRequest<Result>,
    { signal, onSetUpOutput }: Pick<CleanRequest, 'signal' | 'onSetUpOutput'>,
  ) {
    const { connection, asked } = sent;
    signal.throwIfAborted();
    const outgoing = connection.start('lend', asked);
    outgoing.result.catch(sent.doubtMirrors);
    const giveUp = () => outgoing.call.cancel();
    onText(outgoing.call, 'log', onSetUpOutput);
    try {
      signal.addEventListener('abort', giveUp);
      const told = await eventOf(outgoing, 'lent').finally(() => {
        // From here on the work watches the signal, and the loan must outlast it.
        signal.removeEventListener('abort', giveUp);
        return sent.stored();
      });
      const folder = folderSchema.parse(told);
      return await sent.workIn(folder).finally(() => this.returned.put(connection, asked.recipe.id, folder));
    } finally {
      giveUp();
    }
  }
}
