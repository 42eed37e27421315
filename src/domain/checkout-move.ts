import { AppError } from './error';
import type { CheckoutState } from './git-state';
import { listPaths } from './paths';
import { phrase } from './phrase';

/** A branch's tip, such as that of `origin/main`. */
export interface NamedCommit {
  name: string;
  commit: string;
}

export interface MergeConflict {
  ours: string;
  theirs: NamedCommit;
  /** The files as git left them, with its markers. */
  tree: string;
  paths: string[];
}

/** A change of a checkout's HEAD and files. It is worked out and stored before any file is touched. */
export interface CheckoutMove {
  from: CheckoutState;
  to: CheckoutState;
  /** The commits that were made for it, oldest first. */
  made: string[];
  /** With the index entries of each side, as `git update-index --index-info` takes them. */
  conflict: (MergeConflict & { entries: string[] }) | null;
}

export const markersLeft = (repository: string, paths: string[]) =>
  new AppError(
    'conflict',
    phrase`${repository} still has git’s conflict markers. Resolve them first:\n${listPaths(paths)}`,
  );
