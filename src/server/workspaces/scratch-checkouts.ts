import { constants, cp, lstat, mkdir, readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { newId } from '@/common/id';
import { tryGit } from '@/host/git/git';
import { removeFolder } from '@/host/git/worktree';
import type { CheckoutBuilder } from './checkout-builder';
import type { Checkout } from './workspace-row';

/** Lends worktrees of other commits, set up like a task's own, that nobody works in. */
export class ScratchCheckouts {
  constructor(
    private readonly root: string,
    private readonly builder: CheckoutBuilder,
  ) {}

  /** `work` gets the checkouts at their scratch paths, and the folder that holds them. */
  async lend<Result>(
    wanted: { checkout: Checkout; commit: string }[],
    signal: AbortSignal,
    work: (checkouts: Checkout[], folder: string) => Promise<Result>,
  ) {
    const folder = join(this.root, newId('scratch'));
    const made: Checkout[] = [];
    try {
      await mkdir(folder, { recursive: true });
      for (const { checkout, commit } of wanted) {
        const scratch = { ...checkout, path: join(folder, basename(checkout.path)) };
        await this.builder.makeScratch(scratch, commit, signal);
        made.push(scratch);
      }
      return await work(made, folder);
    } finally {
      await this.remove(folder);
    }
  }

  /** For a folder that is no checkout of ours. A `.git` that only points elsewhere would lead back to the original. */
  async lendCopy<Result>(original: string, work: (copy: string) => Promise<Result>) {
    const folder = join(this.root, newId('scratch'));
    try {
      await cp(original, folder, {
        recursive: true,
        verbatimSymlinks: true,
        mode: constants.COPYFILE_FICLONE,
        filter: async (path) => basename(path) !== '.git' || (await lstat(path)).isDirectory(),
      });
      return await work(folder);
    } finally {
      await removeFolder(folder);
    }
  }

  async recover() {
    for (const name of await readdir(this.root).catch(() => [])) await this.remove(join(this.root, name));
  }

  private async remove(folder: string) {
    for (const name of await readdir(folder).catch(() => [])) {
      const path = join(folder, name);
      await tryGit(path, ['worktree', 'remove', '--force', '--force', path]);
    }
    await removeFolder(folder);
  }
}
