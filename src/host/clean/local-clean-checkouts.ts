import { basename, join } from 'node:path';
import type { Clock } from '@/common/clock';
import { KeyedQueue } from '@/common/keyed-queue';
import { digest } from '@/common/secret';
import { limits } from '@/domain/limits';
import type { CheckoutMaker } from '../checkouts/checkout-maker';
import type { HostContext } from '../context';
import type { CheckoutRef, FolderRef, WorkspaceRef } from '../host';
import { refreshOwnRepository } from '../private-repository/refresh';
import type { CleanCheckouts, CleanRequest, LentCheckouts } from './clean';
import { CleanFolder } from './clean-folder';
import { FolderPool } from './folder-pool';
import { runSetUp } from './run-set-up';
import { hasSameInputs, type SavedSetUp, type SetUpInputs, SetUpStore } from './set-up-store';

interface FailedSetUp {
  inputs: SetUpInputs[];
  output: string;
}

type WantedFiles<Checkout extends CheckoutRef = CheckoutRef> = Pick<
  CleanRequest<Checkout>,
  'original' | 'recipe' | 'wanted'
>;

const setUpFailed = () => new Error('The set-up failed.');

/** Runs each set-up once, saves its result, and lends copies of that which are reset after every use. */
export class LocalCleanCheckouts implements CleanCheckouts {
  private readonly store: SetUpStore;
  private readonly pool: FolderPool;
  /** By recipe, so that tasks that start together share one set-up. */
  private readonly settingUp = new KeyedQueue();
  /** Those who wait in that queue, each with the set-ups that have failed meanwhile. */
  private readonly waiting = new Map<CleanRequest, FailedSetUp[]>();
  private readonly lent = new Set<{ setUpId: string }>();

  constructor(
    private readonly context: HostContext,
    private readonly maker: CheckoutMaker,
    private readonly clock: Clock,
  ) {
    this.store = new SetUpStore(context, clock);
    this.pool = new FolderPool(clock);
  }

  async recipeOf({ id, projectId, sandboxed, holdsForkCode }: WorkspaceRef, checkouts: CheckoutRef[]) {
    const { workers, env } = this.context;
    const copied = await Promise.all(
      checkouts.map(({ repository, copyPatterns }) => workers.unconfined.describeCopiedFiles(repository, copyPatterns)),
    );
    const settings = checkouts.map(({ repository, path, setupCommand, submodules, variables }) => [
      repository,
      basename(path),
      setupCommand,
      submodules,
      variables,
    ]);
    // Native modules are built for one version of Node.
    const machine = [process.version, env.PATH];
    // A fork's set-ups, and the baselines that ran in them, serve no other task, and it gets none of theirs.
    const owner = holdsForkCode ? id : projectId;
    return {
      id: digest(JSON.stringify([owner, sandboxed, settings, copied, machine])),
      copied: copied.map(({ names }) => names),
    };
  }

  async lend<Checkout extends CheckoutRef, Result>(
    request: CleanRequest<Checkout>,
    work: (lent: LentCheckouts<Checkout>) => Promise<Result>,
  ) {
    const setUp = (await this.store.find(request.recipe.id, request.wanted)) ?? (await this.setUpOnce(request));
    return this.whileKept(setUp, async () => {
      const folder = (await this.pool.take(setUp.id)) ?? (await this.copyOf(setUp, request));
      return this.workIn(folder, setUp, request, work);
    });
  }

  /** Lends that folder alone. It does nothing if the folder is in use or gone, or the files need another set-up. */
  async lendIfIdle(folderId: string, request: WantedFiles, work: (lent: LentCheckouts<CheckoutRef>) => Promise<void>) {
    const setUp = await this.store.find(request.recipe.id, request.wanted);
    if (!setUp) return;
    await this.whileKept(setUp, async () => {
      const folder = await this.pool.take(setUp.id, folderId);
      if (folder) await this.workIn(folder, setUp, request, work);
    });
  }

  overlay({ workspace, path }: FolderRef, files: Record<string, string>) {
    return this.context.workers.in(workspace).overlayFiles(path, files);
  }

  measure(projectId: string) {
    const { layout, workers } = this.context;
    const folders = this.store
      .listOf(projectId)
      .flatMap(({ id }) => [join(layout.setUps, id), ...this.pool.list(id).flatMap((folder) => folder.paths)]);
    return workers.unconfined.measureDiskUse(folders);
  }

  /** Returns the removal of the set-ups that are not kept, which need not be done before the next loan. */
  async recover() {
    const useless = await this.store.load();
    return async () => {
      for (const id of useless) await this.store.remove(id);
      await this.removeSurplus();
    };
  }

  async close() {
    await this.settingUp.drain();
    await this.pool.close();
  }

  /** Keeps the set-up from being removed as surplus meanwhile. */
  private whileKept<Result>(setUp: SavedSetUp, work: () => Promise<Result>) {
    const loan = { setUpId: setUp.id };
    this.lent.add(loan);
    return work().finally(() => this.lent.delete(loan));
  }

  private async workIn<Checkout extends CheckoutRef, Result>(
    folder: CleanFolder,
    setUp: SavedSetUp,
    { original, wanted }: WantedFiles<Checkout>,
    work: (lent: LentCheckouts<Checkout>) => Promise<Result>,
  ) {
    const workspace = folder.workspaceFor(original);
    const placed = wanted.map(({ checkout, head, tree }) => ({ checkout: folder.place(checkout), head, tree }));
    const checkouts = placed.map(({ checkout }) => checkout);
    try {
      const worker = this.context.workers.in(workspace);
      for (const { checkout, ...state } of placed) await worker.switchFiles(checkout.path, state);
      return await work({ workspace, checkouts, setUpId: setUp.id });
    } finally {
      this.pool.put(folder, setUp.id, () => folder.resetTo(setUp).then(() => this.refreshRefs(checkouts)));
    }
  }

  /** A check may compare with the base branch, or read the tags. */
  private async refreshRefs(checkouts: CheckoutRef[]) {
    for (const checkout of checkouts) await refreshOwnRepository(this.context, checkout);
  }

  private async copyOf(setUp: SavedSetUp, { original, wanted }: CleanRequest) {
    const folder = new CleanFolder(this.context, original);
    try {
      await folder.fillFrom(setUp);
      await this.refreshRefs(wanted.map(({ checkout }) => folder.place(checkout)));
      return folder;
    } catch (error) {
      // The saved result may be what is damaged, so the next run sets up anew.
      await Promise.all([folder.remove(), this.store.remove(setUp.id)]);
      throw error;
    }
  }

  private async setUpOnce(request: CleanRequest) {
    const { recipe, wanted, signal, onSetUpOutput } = request;
    const failures: FailedSetUp[] = [];
    this.waiting.set(request, failures);
    const setUp = this.settingUp.runUnlessAborted(recipe.id, signal, async () => {
      // Otherwise each of forty tasks would wait out the same hanging set-up in turn.
      for (const { inputs, output } of failures) {
        if (!(await hasSameInputs(this.context, inputs, wanted.slice(0, inputs.length)))) continue;
        onSetUpOutput(output);
        throw setUpFailed();
      }
      return (await this.store.find(recipe.id, wanted)) ?? this.setUp(request);
    });
    return setUp.finally(() => this.waiting.delete(request));
  }

  private async setUp(request: CleanRequest) {
    const { original, recipe } = request;
    const folder = new CleanFolder(this.context, original);
    let output = '';
    const onSetUpOutput = (text: string) => {
      output = (output + text).slice(-limits.setupLogCharacters);
      request.onSetUpOutput(text);
    };
    try {
      const { inputs, succeeded } = await runSetUp(this.context, this.maker, folder, { ...request, onSetUpOutput });
      request.signal.throwIfAborted();
      if (!succeeded) {
        for (const [other, failures] of this.waiting)
          if (other.recipe.id === recipe.id) failures.push({ inputs, output });
        throw setUpFailed();
      }
      const setUp: SavedSetUp = {
        id: folder.id,
        recipe: recipe.id,
        projectId: original.projectId,
        repositories: original.repositories,
        madeAt: this.clock.now().getTime(),
        inputs,
        relocated: await folder.save(),
      };
      await this.store.add(setUp);
      this.pool.put(folder, setUp.id, async () => {});
      await this.removeSurplus();
      return setUp;
    } catch (error) {
      await Promise.all([folder.remove(), this.store.remove(folder.id)]);
      throw error;
    }
  }

  private async removeSurplus() {
    for (const { id } of this.store.listSurplus()) {
      if ([...this.lent].some(({ setUpId }) => setUpId === id)) continue;
      this.pool.clear(id);
      await this.store.remove(id);
    }
  }
}
