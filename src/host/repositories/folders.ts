import { existsSync } from 'node:fs';
import { mkdir, realpath, stat, writeFile } from 'node:fs/promises';
import { isAbsolute, join, relative } from 'node:path';
import { AppError } from '@/domain/error';
import type { FoundCheckout } from '@/domain/git-state';
import { joinPhrases, type Phrase, phrase } from '@/domain/phrase';
import { git, succeeds, tryGit } from '../git/git';
import { commitOf } from '../git/repository';

/** The folder may be anyone's. To fetch a missing commit, git would run a command that its settings name. */
const NO_FETCHING = { env: { GIT_ALLOW_PROTOCOL: 'none' } };

const NO_PERSONAL_SETTINGS = [
  'user.name=Taskproof',
  'user.email=demo@taskproof.invalid',
  'commit.gpgSign=false',
  'core.hooksPath=/dev/null',
];

/** `path` is what the person `typed`, with `~` expanded. */
export async function locateRepository(path: string, typed = path) {
  const refuse = (why: Phrase) => new AppError('validation', joinPhrases([typed, why]));
  if (!isAbsolute(path))
    throw refuse(phrase`is not an absolute path. Give the full path of a git repository on the server.`);
  const found = await stat(path).catch(() => null);
  if (!found) throw refuse(phrase`does not exist on the server. Give the path of a git repository.`);
  if (!found.isDirectory()) throw refuse(phrase`is a file, not a git repository. Give the repository’s folder.`);

  const [top, head] = await Promise.all([
    tryGit(path, ['rev-parse', '--show-toplevel']),
    commitOf(path, 'HEAD', NO_FETCHING),
  ]);
  if (top.failed) {
    throw refuse(
      phrase`is not a git repository that can be used. Run "git init" there, or pick another folder. (${top.stderr.trim()})`,
    );
  }
  if (!head) throw refuse(phrase`has no commits yet. Make a first commit, then try again.`);
  return { root: top.stdout, subfolder: relative(top.stdout, await realpath(path)) };
}

export async function describeCheckout(root: string, sessionStartMs: number): Promise<FoundCheckout> {
  const [gitDir, worktrees, head, headThen] = await Promise.all([
    git(root, 'rev-parse', '--absolute-git-dir'),
    git(root, 'worktree', 'list', '--porcelain', '-z'),
    git(root, 'rev-parse', 'HEAD'),
    commitOf(root, `HEAD@{${Math.floor(sessionStartMs / 1000)} +0000}`, NO_FETCHING),
  ]);
  // Another branch may have been checked out since.
  const shared = headThen && (await tryGit(root, ['merge-base', headThen, head], NO_FETCHING)).stdout;
  const mainCheckout = worktrees.slice('worktree '.length, worktrees.indexOf('\0'));
  return { gitDir, mainCheckout, startCommit: shared || head };
}

export const isInRepository = (folder: string) => succeeds(folder, 'rev-parse', '--show-toplevel');

export async function createSampleRepository(path: string, files: Record<string, string>, message: string) {
  if (existsSync(join(path, '.git')) && (await commitOf(path, 'HEAD'))) return;
  await mkdir(path, { recursive: true });
  for (const [name, content] of Object.entries(files)) await writeFile(join(path, name), content);
  await git(path, 'init', '--initial-branch=main');
  await git(path, 'add', '.');
  await git(path, ...NO_PERSONAL_SETTINGS.flatMap((setting) => ['-c', setting]), 'commit', `--message=${message}`);
}
