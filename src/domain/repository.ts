import type { CheckPlace } from './check';
import type { RepositoryRemote } from './repository-remote';
import type { ShownVariable } from './repository-variables';
import type { RunsOn } from './runner';

export interface Repository extends RepositoryRemote {
  id: string;
  name: string;
  path: string;
  /** Ignored files that a new checkout gets from the main one. */
  copyPatterns: string[];
  /** A change to one of these is a finding. */
  protectedPaths: string[];
  /** Which files are tests, or their data. */
  testPaths: string[];
  checksIn: CheckPlace;
  setupCommand: string;
  /** Serves its app on `PORT`. Empty if it has no preview. */
  previewCommand: string;
  submodules: boolean;
  runsOn: RunsOn;
  variables: ShownVariable[];
  /** The forge that it is on, and its name there. `forgePath` means nothing without `forgeId`. */
  forgeId: string | null;
  forgePath: string | null;
}
