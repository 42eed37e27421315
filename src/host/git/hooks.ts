import { constants, existsSync } from 'node:fs';
import { access } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { AppError } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import { tryGit } from './git';
import { gitPath } from './worktree';

const DELIVERY_HOOKS = ['pre-commit', 'prepare-commit-msg', 'commit-msg', 'pre-merge-commit', 'pre-push'];

/**
 * The folder that holds a checkout's hooks, if git would not find it by itself. git looks for a relative
 * `core.hooksPath` in each checkout, and silently runs nothing if it is not there. An ignored folder, such as husky's
 * `.husky/_`, is only in the checkout where it was installed. `repository` is null where that one cannot be reached.
 */
export async function findMisplacedHooks(path: string, repository: string | null) {
  const { stdout: hooksPath } = await tryGit(path, ['config', '--type=path', 'core.hooksPath']);
  if (!hooksPath || existsSync(resolve(path, hooksPath))) return null;
  if (repository && existsSync(resolve(repository, hooksPath))) return resolve(repository, hooksPath);

  // The scripts that the missing folder would call lie beside it.
  const skipped = DELIVERY_HOOKS.map((hook) => join(dirname(hooksPath), hook)).find((script) =>
    existsSync(resolve(path, script)),
  );
  // A sandbox's own repository was given copies of the hooks.
  if (!skipped) return repository ? null : join(path, '.git/hooks');
  const where = repository
    ? phrase`is neither in the task’s checkout nor in yours. Install the hooks in one of them`
    : phrase`is not in the task’s checkout, and a sandbox cannot read yours. Install the hooks in the repository’s set-up command`;
  throw new AppError(
    'precondition',
    phrase`The hook ${skipped} cannot run: core.hooksPath is ${hooksPath}, which ${where}, or unset core.hooksPath.`,
  );
}

/** The file of a hook that git would run, or null. `folder` is by default where git looks from `directory`. */
export async function findHook(directory: string, name: string, folder: string | null = null) {
  const file = join(folder ?? (await gitPath(directory, 'hooks')), name);
  return access(file, constants.X_OK).then(
    () => file,
    () => null,
  );
}
