import { statfs } from 'node:fs/promises';
import { availableParallelism, totalmem } from 'node:os';
import { basename, join } from 'node:path';
import { isOwnCheckout } from '@/domain/git-state';
import type { HostContext } from '../context';
import type { HostCapacity } from './capacity';

const GIGABYTE = 2 ** 30;
/** An agent mostly waits for its model. */
const AGENTS_PER_CORE = 4;
const FEWEST_SLOTS = 2;

/** Dependencies and caches. A build's output may be something that a person still wants, and no set-up makes it. */
const INSTALLED_FOLDERS = new Set([
  '.cache',
  '.gradle',
  '.mypy_cache',
  '.tox',
  '.turbo',
  '.venv',
  '__pycache__',
  'Pods',
  'node_modules',
  'venv',
]);

export function createCapacity({ layout, workers }: HostContext): HostCapacity {
  return {
    defaultSlots() {
      const cores = availableParallelism();
      // A container's limit, where there is one.
      const memory = Math.min(totalmem(), process.constrainedMemory() || Infinity);
      return {
        agents: Math.max(FEWEST_SLOTS, Math.min(AGENTS_PER_CORE * cores, Math.round(memory / GIGABYTE))),
        jobs: Math.max(FEWEST_SLOTS, cores),
      };
    },
    async freeBytes() {
      const { bavail, bsize } = await statfs(layout.root);
      return bavail * bsize;
    },
    // From outside the sandbox: du follows no link and opens no file, and a sandbox cannot replace these folders.
    measureWorkspace: (workspace) =>
      workers.unconfined.measureDiskUse([
        ...(layout.owns(workspace) ? [workspace.folder] : []),
        layout.savedCopies({ ...workspace, sandboxed: false }),
        layout.sandboxOf(workspace).top,
      ]),
    measurePackageCache: (projectId) => workers.unconfined.measureDiskUse([layout.packageCache(projectId)]),

    async listRebuilt({ workspace, path, copyPatterns }, which) {
      if (isOwnCheckout({ workspace, path })) return [];
      const folders = await workers.in(workspace).listRebuiltFolders(path);
      // One that was copied from the person's checkout would not come back.
      const isCopied = (name: string) => copyPatterns.some((pattern) => pattern.split('/').includes(name));
      const isWanted = (name: string) => !isCopied(name) && (which === 'all' || INSTALLED_FOLDERS.has(name));
      return folders.filter((folder) => isWanted(basename(folder)));
    },
    measureFolders: ({ workspace, path }, folders) =>
      workers.in(workspace).measureDiskUse(folders.map((folder) => join(path, folder))),
    async removeFolders({ workspace, path }, folders) {
      for (const folder of folders) await workers.in(workspace).removeFolder(join(path, folder));
    },
  };
}
