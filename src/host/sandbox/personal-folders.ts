import { existsSync, realpathSync } from 'node:fs';
import { delimiter, isAbsolute } from 'node:path';
import type { Environment } from '@/common/environment';
import { installation } from '@/common/installation';
import { isWithin } from '@/domain/paths';
import { phrase } from '@/domain/phrase';

/** Each sandbox has its own of these. */
export const OWN_FOLDERS = /^\/(|tmp|var|var\/tmp|etc|(proc|dev|taskproof)(\/.*)?)$/;

interface Folders {
  dataFolder: string;
  home: string;
  repositories: string[];
  workedInPlace: string[];
}

/** The server's folders that hold someone's work or secrets, and what follows from them for a sandbox. */
export class PersonalFolders {
  /** No mount shows these. */
  readonly hidden: string[];
  private readonly programs: string[];

  constructor(
    private readonly folders: Folders,
    env: Environment,
  ) {
    this.hidden = [folders.dataFolder, folders.home, ...folders.repositories].filter((path) => existsSync(path));
    const onPath = (env.PATH ?? '').split(delimiter).filter((entry) => isAbsolute(entry));
    this.programs = [installation.root, process.execPath, ...onPath];
  }

  /** Why no sandbox may write the folder, as the end of a sentence; or null if one may. */
  whyNotInPlace(folder: string) {
    const { dataFolder, home, repositories } = this.folders;
    const overlaps = (other: string) => isWithin(folder, other) || isWithin(other, folder);
    if (overlaps(dataFolder)) return phrase`which overlaps Taskproof’s data folder`;
    if (isWithin(folder, home)) return phrase`which holds the home folder`;
    if (this.programs.some((path) => isWithin(folder, path))) return phrase`which holds programs that the server runs`;
    // Its tracked hooks and its submodules' settings are files that the sandbox could write.
    if (repositories.some(overlaps)) return phrase`because the server runs git unconfined in that repository`;
    return null;
  }

  /**
   * Whether an agent could have made the path a link to something else, by working in place or through a merge. A mount
   * follows links, so such a path is never mounted.
   */
  mayBeRedirected(path: string) {
    const { workedInPlace, repositories } = this.folders;
    if (workedInPlace.some((folder) => isWithin(folder, path) && !this.whyNotInPlace(folder))) return true;
    const repository = repositories.find((folder) => isWithin(folder, path));
    return repository !== undefined && existsSync(path) && !isWithin(repository, realpathSync(path));
  }

  /** For a path that no person chose to mount. */
  isTooWide(path: string) {
    const real = realpathSync(path);
    return this.hidden.includes(real) || OWN_FOLDERS.test(real);
  }
}
