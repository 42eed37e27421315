import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { AppError } from '@/domain/error';
import { hasOwnRepository } from '@/domain/git-state';
import { phrase } from '@/domain/phrase';
import { type HostContext, workerWith } from '../context';
import { worktreeOf } from '../git/worktree';
import type { Files, FolderRef, MadeCheckoutRef } from '../host';
import { historyOf } from '../private-repository/export';
import { readThroughWorker } from './read-through-worker';
import { watchCheckout } from './watch';

export function createFiles(context: HostContext): Files {
  const { workers, layout } = context;
  const workerOf = ({ workspace }: FolderRef) => workers.in(workspace);
  /** Without its folder, a sandboxed workspace can have no worker. */
  const mayExist = ({ workspace }: FolderRef) => Boolean(workspace.placement) || existsSync(workspace.folder);

  function workspaceOf([first]: MadeCheckoutRef[]) {
    if (!first) throw new AppError('precondition', phrase`The workspace has no checkout.`);
    return first.workspace;
  }

  /** The base seldom moves, so the files are listed against the known one while git is asked whether it has. */
  async function changes(checkout: MadeCheckoutRef, limit: number) {
    const { path, baseRef, baseCommit } = checkout;
    const history = historyOf(context, checkout);
    const isMerged = async (fork: string) =>
      (await workers.unconfined.areCommitsMerged(await history, baseRef, fork)) && workerOf(checkout).isClean(path);
    const since = async (forkCommit: string) => {
      const worker = await workerWith(context, checkout, [forkCommit]);
      const listed = worker.listWorkingChanges(worktreeOf(checkout), forkCommit, limit);
      const [list, merged] = await Promise.all([listed, isMerged(forkCommit)]);
      return { ...list, forkCommit, isMerged: merged };
    };
    const known = checkout.forkCommit ?? baseCommit;
    const findFork = async () => workers.unconfined.forkPoint(await history, baseRef, baseCommit, known);
    const [sinceKnown, fork] = await Promise.all([since(known), findFork()]);
    return fork === known ? sinceKnown : since(fork);
  }

  return {
    async requireFolder(workspace) {
      if (layout.owns(workspace)) await mkdir(workspace.folder, { recursive: true });
      else if (!existsSync(workspace.folder)) {
        throw new AppError('precondition', phrase`The task’s folder was moved or deleted. Put it back.`);
      }
    },
    makeFolder: (folder) => workerOf(folder).makeFolder(folder.path),
    exists: async (folder) => mayExist(folder) && workerOf(folder).pathExists(folder.path),
    list: (folder, { path, offset, limit }) => workerOf(folder).listFolder(folder.path, path, offset, limit),
    view: (folder, path) => workerOf(folder).viewFile(folder.path, path),
    async download(folder, path) {
      const { real, imageType } = await workerOf(folder).locateFile(folder.path, path);
      return {
        // It becomes a header, and a page served as ours could act as whoever opens it.
        imageType: imageType && /^image\/[a-z-]+$/.test(imageType) ? imageType : undefined,
        content: readThroughWorker(workerOf(folder), real),
      };
    },
    find: (checkouts, query, limit) =>
      workers.in(workspaceOf(checkouts)).findFiles(checkouts.map(worktreeOf), query, limit),
    resolve: (folder, paths, within) => workerOf(folder).resolveAllInside(folder.path, paths, within),
    hasFile: (folder, path) => workerOf(folder).hasPlainFile(folder.path, path),
    readText: (folder, path) => workerOf(folder).readPlainText(folder.path, path),
    match: (folder, glob) => workerOf(folder).matchPlainFiles(folder.path, glob),
    removeFile: (folder, path) => workerOf(folder).removePlainFile(folder.path, path),
    isTracked: (folder, path) => workerOf(folder).isTrackedFile(folder.path, path),
    fingerprint: (folder, path) => workerOf(folder).fingerprintFile(folder.path, path),

    changes,
    async diff(checkout, range, file, options) {
      const worker = await workerWith(context, checkout, [range.from, range.to ?? range.from]);
      return worker.fileChange(checkout.path, range, file, options);
    },
    async changesSince(checkout, look, forkCommit, limit) {
      const worker = await workerWith(context, checkout, [look.tree, look.forkCommit, forkCommit]);
      return worker.listChangesSince(worktreeOf(checkout), look, forkCommit, limit);
    },
    async changesBetween(checkout, range, limit) {
      // An agent can rewrite its own repository, so the real one is asked.
      const store = hasOwnRepository(checkout.workspace) ? checkout.repository : checkout.path;
      return workerOf(checkout).orderChanges(checkout.path, await workers.unconfined.changedFiles(store, range), limit);
    },
    async readImage(checkout, tree, path) {
      const worker = await workerWith(context, checkout, [tree]);
      return Buffer.from(await worker.readImageAsBase64(checkout.path, tree, path), 'base64');
    },
    version: (folder, path) => workerOf(folder).fileVersion(folder.path, path),
    readEditable: (folder, path) => workerOf(folder).readEditable(folder.path, path),
    save: (folder, path, edited) => workerOf(folder).saveEdited(folder.path, path, edited),
    async revert(checkout, from, revert) {
      const worker = await workerWith(context, checkout, [from]);
      await worker.revertChange(checkout.path, from, revert);
    },
    async looseChanges(checkouts, limit) {
      if (checkouts.length < 2) return { total: 0, files: [] };
      const workspace = workspaceOf(checkouts);
      return workers.in(workspace).listLooseChanges(workspace.folder, checkouts.map(worktreeOf), limit);
    },
    looseDiff(checkouts, path, options) {
      const workspace = workspaceOf(checkouts);
      return workers.in(workspace).looseFileChange(workspace.folder, checkouts.map(worktreeOf), path, options);
    },
    gitState: async (folder) => (mayExist(folder) ? workerOf(folder).readGitState(folder.path) : null),
    watch: async (checkout, onChange) =>
      watchCheckout(checkout, await workerOf(checkout).ignoredEntries(checkout.path), onChange),
  };
}
