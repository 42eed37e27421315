import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { AppError } from '@/domain/error';
import { tryGit } from './git';
import type { Worktree } from './worktree';

const DELIVERY_HOOKS = ['pre-commit', 'prepare-commit-msg', 'commit-msg', 'pre-merge-commit', 'pre-push'];

/**
 * The options with which git finds the repository's hooks from a worktree. git looks for a relative `core.hooksPath`
 * in each worktree, and silently runs nothing if it is not there. An ignored folder, such as husky's `.husky/_`, is
 * only in the checkout where it was installed.
 */
export async function hookOptions({ repository, path }: Worktree) {
  const { stdout: hooksPath } = await tryGit(path, ['config', '--type=path', 'core.hooksPath']);
  if (!hooksPath || existsSync(resolve(path, hooksPath))) return [];
  const installed = resolve(repository, hooksPath);
  if (existsSync(installed)) return ['-c', `core.hooksPath=${installed}`];

  // The scripts that the missing folder would call lie beside it.
  const skipped = DELIVERY_HOOKS.map((hook) => join(dirname(hooksPath), hook)).find((script) =>
    existsSync(resolve(path, script)),
  );
  if (!skipped) return [];
  throw new AppError(
    'precondition',
    `The hook ${skipped} cannot run: core.hooksPath is ${hooksPath}, which is neither in the task’s checkout nor in yours. Install the hooks in one of them, or unset core.hooksPath.`,
  );
}
