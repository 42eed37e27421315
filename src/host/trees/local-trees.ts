import { existsSync } from 'node:fs';
import { mkdir, rename } from 'node:fs/promises';
import { dirname } from 'node:path';
import { hasOwnRepository } from '@/domain/git-state';
import type { HostContext } from '../context';
import { worktreeOf } from '../git/worktree';
import type { CheckoutRef, FolderRef, MadeCheckoutRef, TreeReading, TreeStore, Trees } from '../host';
import { historyOf, publishTaskBranch, readExportedState } from '../private-repository/export';

export function createTrees(context: HostContext): Trees {
  const { workers, layout } = context;
  /** By checkout: its state when it was last read whole, and its digest just before that. */
  const lastRead = new Map<string, { digest: string; tree: string; head: string }>();

  /** A sandboxed agent can rewrite its own repository's history and settings, so the real one is asked. */
  const storeOf = ({ workspace, path, repository }: CheckoutRef): TreeStore => ({
    workspace: null,
    path: hasOwnRepository(workspace) ? repository : path,
  });

  async function readTree(checkout: MadeCheckoutRef, reading: TreeReading): Promise<{ tree: string; head: string }> {
    if (reading !== 'cached') {
      const { state } = await readExportedState(context, checkout, { thorough: reading === 'thorough' });
      // A run and a command take no snapshot, and their files are read when they end.
      await publishTaskBranch(context, checkout, state);
      return state;
    }
    const { path } = checkout;
    const worker = workers.in(checkout.workspace);
    const digest = await worker.statusDigest(worktreeOf(checkout));
    const last = lastRead.get(path);
    // No ref need hold the tree, so `git gc` may have taken it.
    if (last?.digest === digest && (await workers.unconfined.hasObjects(storeOf(checkout).path, [last.tree]))) {
      return last;
    }
    const [{ tree, head }, overlooks] = await Promise.all([
      readTree(checkout, 'thorough'),
      worker.overlooksFiles(path),
    ]);
    if (digest && !overlooks) lastRead.set(path, { digest, tree, head });
    return { tree, head };
  }

  async function identify(
    { workspace, path, repository }: FolderRef & { repository?: string },
    gitDirectory: string,
    tree: string,
  ) {
    // Few trees name a nested repository, and asking here spares a round trip to the runner.
    if (workspace.placement && repository) {
      if ((await workers.unconfined.nestedRepositories(repository, tree)).length === 0) return tree;
    }
    const edits = await workers.in(workspace).digestNestedEdits(path, gitDirectory, tree);
    return edits ? `${tree}~${edits}` : tree;
  }

  return {
    async read(checkout, reading) {
      const { path, baseRef, baseCommit, forkCommit } = checkout;
      const findFork = async () =>
        workers.unconfined.forkPoint(await historyOf(context, checkout), baseRef, baseCommit, forkCommit ?? baseCommit);
      const [{ tree, head }, base] = await Promise.all([readTree(checkout, reading), findFork()]);
      return { path, store: storeOf(checkout), tree, id: await identify(checkout, path, tree), base, head };
    },
    async readFolder(workspace, key) {
      const path = workspace.folder;
      if (!existsSync(path)) return null;
      const store = { workspace, path: layout.treeStore(workspace, key) };
      // The workspace may have been read before it had a sandbox, and its base is in that store.
      const earlier = layout.treeStore({ ...workspace, sandboxed: false }, key);
      if (earlier !== store.path && existsSync(earlier) && !existsSync(store.path)) {
        await mkdir(dirname(store.path), { recursive: true });
        await rename(earlier, store.path);
      }
      const { tree, base } = await workers.in(workspace).hashFolder(path, store.path, layout.owns(workspace));
      return { path, store, tree, id: await identify({ workspace, path }, store.path, tree), base, head: null };
    },
    async forgetFolder(workspace, key) {
      const store = layout.treeStore(workspace, key);
      if (!existsSync(store)) return;
      // Without its folder a workspace can have no worker, and so nothing else writes the store.
      await workers.in(existsSync(workspace.folder) ? workspace : null).removeFolder(store);
    },
    storeOf,
    changedFiles: ({ workspace, path }, range) => workers.in(workspace).changedFiles(path, range),
    changedEntries: ({ workspace, path }, { from, to }) => workers.in(workspace).changedEntries(path, from, to),
    diff: ({ workspace, path }, range, file, options) => workers.in(workspace).fileChange(path, range, file, options),
    mix: ({ workspace, path }, into, from, paths) => workers.in(workspace).mixTrees(path, into, from, paths),
    search: ({ workspace, path }, trees, pattern, paths) =>
      workers.in(workspace).searchTrees(path, trees, pattern, paths),
    readFile: ({ workspace, path }, tree, file) => workers.in(workspace).readFileInTree(path, tree, file),
    blobId: ({ workspace, path }, tree, file) => workers.in(workspace).blobIdInTree(path, tree, file),
    commits: ({ workspace, path }, { from, to }, most) => workers.in(workspace).listCommits(path, from, to, most),
    branchPoint: ({ workspace, path }, commit, baseRef) => workers.in(workspace).branchPoint(path, commit, baseRef),
  };
}
