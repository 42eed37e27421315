/** What has happened to a pushed branch on its remote, and is not in the workspace. */
export interface RemoteChange {
  /**
   * `new_commits` are brought in as soon as no agent works. If they conflict with the work, the kind is `conflicts`, and
   * Update settles that. A `rewritten` or `deleted` branch changes nothing until a person has chosen. Nor does one that
   * has `diverged`: it is as it was pushed, but the workspace no longer has that commit, as after an amend.
   */
  kind: 'new_commits' | 'conflicts' | 'rewritten' | 'deleted' | 'diverged';
  /** As `origin/taskproof/fix-login`. */
  branch: string;
  /** Where it stands now. Null if it was deleted. */
  commit: string | null;
}

/** An Update that is not over, or that failed and has not been tried again. */
export interface UpdateProgress {
  /** While `resolving`, the files hold conflicts, which the agent has been asked to settle. */
  stage: 'updating' | 'resolving' | 'pushing' | 'failed';
  /** Why it failed, or why conflicts wait for a person. */
  problem: string | null;
}

/** Where one checkout's work stands against its base and its remote branch, as git last showed it. */
export interface BranchStanding {
  /** The copy of the base that it was compared with, as `origin/main`. Null while `behind` is 0. */
  base: string | null;
  /** Commits of the task's that the base lacks, and the other way round. */
  ahead: number;
  behind: number;
  /** The first few files in which the work, committed or not, conflicts with the base, and how many there are. */
  conflicts: string[];
  conflictCount: number;
  remoteChange: RemoteChange | null;
  update: UpdateProgress | null;
  /** The files, committed or not, differ from where the work leaves the base. */
  hasWork: boolean;
  /** Some of the work has been pushed. */
  isPushed: boolean;
  /** The base holds all of the work. */
  isMerged: boolean;
  /** The address of a pull request that `gh` opened, which nothing follows. */
  ghUrl: string | null;
}

export const unknownStanding: BranchStanding = {
  base: null,
  ahead: 0,
  behind: 0,
  conflicts: [],
  conflictCount: 0,
  remoteChange: null,
  update: null,
  hasWork: false,
  isPushed: false,
  isMerged: false,
  ghUrl: null,
};

export const updateMethods = ['merge', 'rebase'] as const;
export type UpdateMethod = (typeof updateMethods)[number];

/** What an Update did in one repository. */
export interface UpdateResult {
  repository: string;
  outcome: 'up_to_date' | 'merged' | 'rebased' | 'conflicts';
  /** What was brought in, as `origin/main`. */
  base: string;
  conflicts: string[];
  /** Why something other than what was asked for happened, such as that the base could not be fetched. */
  notes: string[];
}
