import { mkdir, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { newScratch, removeScratch } from '../checkouts/scratch';
import type { HostContext } from '../context';
import type { CheckoutRef, WorkspaceRef } from '../host';
import type { FolderCopy } from './saved-folders';
import type { SavedSetUp } from './set-up-store';

/** A scratch workspace that holds clean checkouts. With the sandbox on, it has a sandbox and a home folder of its own. */
export class CleanFolder {
  readonly id: string;
  private readonly workspace: WorkspaceRef;

  constructor(
    private readonly context: HostContext,
    original: WorkspaceRef,
  ) {
    this.workspace = newScratch(context.layout, original);
    this.id = this.workspace.id;
  }

  get paths() {
    return this.parts(this.id).map(({ folder }) => folder);
  }

  /** As it serves the checks of `original`. */
  workspaceFor({ id, folder }: WorkspaceRef): WorkspaceRef {
    return { ...this.workspace, scratchOf: { id, folder } };
  }

  place<Checkout extends CheckoutRef>(checkout: Checkout): Checkout {
    const workspace = this.workspaceFor(checkout.workspace);
    return { ...checkout, workspace, path: join(workspace.folder, basename(checkout.path)) };
  }

  async make() {
    for (const folder of this.paths) await mkdir(folder, { recursive: true });
  }

  /** Saves what it holds now as the set-up of its own id. Returns that set-up's `relocated`. */
  async save() {
    await this.endPrograms();
    return Promise.all(this.parts(this.id).map((part) => this.context.workers.unconfined.saveFolder(part, this.id)));
  }

  async fillFrom(setUp: SavedSetUp) {
    for (const copy of this.copiesOf(setUp)) await this.context.workers.unconfined.copySavedFolder(copy);
  }

  async resetTo(setUp: SavedSetUp) {
    await this.endPrograms();
    for (const copy of this.copiesOf(setUp)) await this.context.workers.unconfined.resetFolder(copy);
  }

  async remove() {
    await removeScratch(this.context, this.id);
    for (const { stamps } of this.parts(this.id)) await rm(stamps, { force: true });
  }

  /** The folders are changed from outside only once nothing in a sandbox can swap a part of them for a link. */
  private async endPrograms() {
    await Promise.all([this.context.sandboxes.endAll(this.id), this.context.workers.end(this.id)]);
  }

  private parts(setUpId: string) {
    const { layout } = this.context;
    const { folder, sandboxed } = this.workspace;
    const folders = sandboxed ? { files: folder, home: layout.sandboxOf(this.workspace).home } : { files: folder };
    return Object.entries(folders).map(([name, path]) => ({
      folder: path,
      saved: join(layout.setUps, setUpId, name),
      stamps: join(layout.temporary, `${this.id}-${name}.json`),
    }));
  }

  private copiesOf({ id, relocated }: SavedSetUp): FolderCopy[] {
    return this.parts(id).map((part, index) => ({
      ...part,
      relocation: { from: id, to: this.id, paths: relocated[index] ?? [] },
    }));
  }
}
