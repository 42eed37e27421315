import { existsSync } from 'node:fs';
import { realpath, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, relative, sep } from 'node:path';
import { AppError } from '@/domain/error';
import { isWithin } from '@/domain/paths';
import { phrase } from '@/domain/phrase';
import type { HostContext } from '../context';
import type { Repositories } from '../host';

export function createRepositories({ workers: { unconfined }, layout }: HostContext): Repositories {
  async function realFolder(path: string) {
    const real = await realpath(path).catch(() => null);
    return real && (await stat(real)).isDirectory() ? real : null;
  }

  /** git would run unconfined there, and act on whatever an agent has planted. */
  async function refuseSandboxedFolder(path: string) {
    const real = await realFolder(path);
    if (!real || !isWithin(layout.workspaces, real)) return;
    const [id = ''] = relative(layout.workspaces, real).split(sep);
    if (id && existsSync(layout.sandboxOf({ id }).top)) {
      throw new AppError(
        'validation',
        phrase`${path} is in a sandboxed workspace. Name the repository that it was made from, and start from its task.`,
      );
    }
  }

  return {
    async locate(typed) {
      const path = typed.replace(/^~(?=$|\/)/, homedir());
      await refuseSandboxedFolder(path);
      return unconfined.locateRepository(path, typed);
    },
    exists: async (repository) => existsSync(join(repository, '.git')),
    async isInRepository(folder) {
      await refuseSandboxedFolder(folder);
      return unconfined.isInRepository(folder);
    },
    describeCheckout: (root, sessionStart) => unconfined.describeCheckout(root, sessionStart.getTime()),
    realFolder,
    existing: async (paths) => paths.filter((path) => existsSync(path)),
    createSample: unconfined.createSampleRepository,

    resolveBase: unconfined.resolveBase,
    recentBranches: unconfined.recentBranches,
    branchesAt: unconfined.branchesAt,
    branchTipBefore: (repository, branch, time) => unconfined.branchTipBefore(repository, branch, time.getTime()),
    commitOf: unconfined.commitOf,
    treeOf: unconfined.treeOf,
    hasObjects: unconfined.hasObjects,
    hasFolder: unconfined.hasFolder,
    listCommitted: unconfined.listCommitted,
    findCommitted: unconfined.findCommitted,
    readBlob: async (repository, blob) => Buffer.from(await unconfined.readBlobAsBase64(repository, blob), 'base64'),
    listUncommitted: unconfined.listUncommitted,

    commitState: unconfined.commitState,
    combine: unconfined.combineWork,
  };
}
