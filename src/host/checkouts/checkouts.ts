import type { CheckoutState } from '@/domain/git-state';
import type { CheckoutStage, FailureCause } from '@/domain/workspace';
import type { CheckoutRef, MadeCheckoutRef, WorkspaceRef } from '../host';

export interface Progress {
  /** Ends everything, and fails the work. */
  signal: AbortSignal;
  /** Ends only the post-checkout hook and the set-up. The checkout is still made. */
  setupSignal: AbortSignal;
  enter(stage: CheckoutStage): Promise<void>;
  log(text: string): void;
}

export type CheckoutStart =
  | { kind: 'branch' | 'detached'; commit: string }
  /** From what a snapshot or an archive saved. */
  | { kind: 'saved'; state: CheckoutState };

export interface NewCheckout {
  gitDir: string;
  /** For one that was brought back: how it stands now, which includes what its branch has gained meanwhile. */
  state: CheckoutState | null;
  needsSetup: boolean;
  /** Files that a failed filter left as git stores them. */
  unconverted: string[];
  /** Files that an archive had kept outside git, and that could not be put back. */
  notBroughtBack: string[];
}

export interface Snapshot {
  state: CheckoutState;
  /** git could not take some file. */
  isPartial: boolean;
  /** A sandbox's commits could not be put on the task's branch in the repository, because a person is using that. */
  isBranchBehind: boolean;
}

/** Every operation can be repeated after a crash. */
export interface Checkouts {
  /** Why the folder is not the checkout that was made, or null if it is. Cheap enough to ask before every use. */
  inspect(checkout: MadeCheckoutRef): Promise<FailureCause | null>;
  make(checkout: CheckoutRef, start: CheckoutStart, progress: Progress): Promise<NewCheckout>;
  /** Returns whether every step succeeded. */
  setUp(checkout: CheckoutRef, progress: Progress, options: { runsHookAgain: boolean }): Promise<boolean>;
  /** Replaces the links to a person's own files that release 0.1.0 made. */
  mendLinks(checkout: CheckoutRef, log: Progress['log']): Promise<void>;
  /** Gives a sandbox's own repository the branches and tags that the real one has now. */
  refreshRefs(checkout: MadeCheckoutRef): Promise<void>;

  /** Stores the files in the repository, where `git gc` may drop them in time. */
  readState(checkout: MadeCheckoutRef): Promise<CheckoutState>;
  /** Stores the files in the repository, and keeps them from `git gc`. `thorough` trusts no file's size and date. */
  snapshot(checkout: MadeCheckoutRef, options: { last: CheckoutState | null; thorough: boolean }): Promise<Snapshot>;
  /** Keeps one tree for each person from `git gc`, in place of their last. */
  keepLook(checkout: CheckoutRef, userId: string, tree: string): Promise<void>;
  /** Lets git drop what snapshots have stored, except the `needed` commits and trees. */
  dropSnapshots(checkout: CheckoutRef, needed: string[]): Promise<void>;
  findRestoreObstacles(
    checkout: MadeCheckoutRef,
    from: CheckoutState,
    to: CheckoutState,
  ): Promise<{ isRebasing: boolean; ignoredFiles: string[] }>;
  restore(
    checkout: MadeCheckoutRef,
    from: CheckoutState,
    to: CheckoutState,
    options: { hadUnconverted: boolean },
  ): Promise<{ movedHead: boolean; unconverted: string[] }>;

  /** The ignored files that `save` cannot keep. */
  listUnsavable(checkout: MadeCheckoutRef): Promise<string[]>;
  /** Saves all that an archive keeps. Null if the folder is gone. Fails, with the reason, if it has to stay. */
  save(
    checkout: MadeCheckoutRef,
    options: { isUnattended: boolean },
  ): Promise<{ state: CheckoutState; leftOut: string[] } | null>;
  dropSavedCopies(checkout: CheckoutRef): Promise<void>;
  /** Moves what `save` kept outside git beside the checkout. Returns that folder, or null if nothing was kept. */
  moveSavedCopiesAside(checkout: CheckoutRef): Promise<string | null>;
  /** Moves whatever stands in the checkout's place, after `record` has been told where to. */
  moveAside(checkout: CheckoutRef, record: (folder: string) => Promise<void>): Promise<void>;
  /** Removes the folders of saved checkouts. Branches, snapshots and conversations stay. */
  stow(workspace: WorkspaceRef, checkouts: CheckoutRef[]): Promise<void>;
  /** Removes all that the host has of a workspace. Branches stay, and so does a folder that a person gave. */
  remove(workspace: WorkspaceRef, checkouts: CheckoutRef[]): Promise<void>;

  /** Lends a copy of a workspace that has no checkouts. */
  scratchCopy<Result>(original: WorkspaceRef, work: (workspace: WorkspaceRef) => Promise<Result>): Promise<Result>;
}
