import { mkdir, readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { newId } from '@/common/id';
import { messageOf } from '@/domain/error';
import { limits } from '@/domain/limits';
import type { HostContext } from '../context';
import type { CheckoutRef, WorkspaceRef } from '../host';
import type { CheckoutMaker } from './checkout-maker';
import { runSetupSteps } from './set-up';

/** A sandboxed one is named apart, so that git is never run in one that a crash left behind. */
export const SANDBOXED_PREFIX = 'sandboxed';

/** Lends folders that nobody works in, each with a sandbox of its own if the original has one. */
export class ScratchFolders {
  constructor(
    private readonly context: HostContext,
    private readonly maker: CheckoutMaker,
  ) {}

  lendCheckouts<Checkout extends CheckoutRef, Result>(
    original: WorkspaceRef,
    wanted: { checkout: Checkout; commit: string }[],
    signal: AbortSignal,
    work: (workspace: WorkspaceRef, checkouts: Checkout[]) => Promise<Result>,
  ) {
    return this.lend(original, async (workspace) => {
      const made: Checkout[] = [];
      for (const { checkout, commit } of wanted) {
        const scratch = { ...checkout, workspace, path: join(workspace.folder, basename(checkout.path)) };
        await this.makeAndSetUp(scratch, commit, signal);
        made.push(scratch);
      }
      return work(workspace, made);
    });
  }

  lendCopy<Result>(original: WorkspaceRef, work: (workspace: WorkspaceRef) => Promise<Result>) {
    return this.lend(original, async (workspace) => {
      await this.context.workers.in(workspace).copyPlainFolder(original.folder, workspace.folder);
      return work(workspace);
    });
  }

  async recover() {
    for (const id of await readdir(this.context.layout.scratch).catch(() => [])) await this.remove(id);
  }

  private async lend<Result>(original: WorkspaceRef, work: (workspace: WorkspaceRef) => Promise<Result>) {
    const id = newId(original.sandboxed ? SANDBOXED_PREFIX : 'scratch');
    const folder = join(this.context.layout.scratch, id);
    try {
      await mkdir(folder, { recursive: true });
      return await work({ ...original, id, folder, scratchOf: { id: original.id, folder: original.folder } });
    } finally {
      await this.remove(id);
    }
  }

  private async makeAndSetUp(checkout: CheckoutRef, commit: string, signal: AbortSignal) {
    let output = '';
    const log = (text: string) => {
      output = (output + text).slice(-limits.setupLogCharacters);
    };
    const progress = { signal, setupSignal: signal, log, async enter() {} };
    try {
      await this.maker.make(checkout, { kind: 'detached', commit }, progress);
      if (!(await runSetupSteps(this.context, checkout, progress))) throw new Error('Its set-up failed.');
    } catch (error) {
      throw new Error(`${output}\n${messageOf(error)}`);
    }
  }

  private async remove(id: string) {
    const { workers, sandboxes, layout } = this.context;
    const folder = join(layout.scratch, id);
    if (id.startsWith(SANDBOXED_PREFIX)) {
      await Promise.all([sandboxes.endAll(id), workers.end(id)]);
      await workers.unconfined.removeFolder(layout.sandboxOf({ id }).top);
    } else {
      await workers.unconfined.unregisterWorktreesIn(folder);
    }
    await workers.unconfined.removeFolder(folder);
  }
}
