import type { MadeCheckoutRef, WorkspaceRef } from '../host';

export interface SlotCounts {
  agents: number;
  /** Set-ups and checks. */
  jobs: number;
}

/** How much the host can run and store. */
export interface HostCapacity {
  defaultSlots(): SlotCounts;
  freeBytes(): Promise<number>;
  /** Its own folder, what an archive saved of it, and its sandbox's files. A folder that a person gave is left out. */
  measureWorkspace(workspace: WorkspaceRef): Promise<number>;
  measurePackageCache(projectId: string): Promise<number>;
  /** The ignored folders that an install or a build makes again. `installed` leaves out what a build makes. */
  listRebuilt(checkout: MadeCheckoutRef, which: 'all' | 'installed'): Promise<string[]>;
  /** These two take what `listRebuilt` gave. */
  measureFolders(checkout: MadeCheckoutRef, folders: string[]): Promise<number>;
  removeFolders(checkout: MadeCheckoutRef, folders: string[]): Promise<void>;
}
