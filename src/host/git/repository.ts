import { realpath, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { isAbsolute, relative } from 'node:path';
import { AppError } from '@/domain/error';
import { git, succeeds, tryGit } from './git';

/** The top folder of the repository at a path that a person typed. */
export const repositoryRoot = async (typed: string) => (await locateRepository(typed)).root;

/** The repository around a path that a person typed, and that path from its top: empty for the top itself. */
export async function locateRepository(typed: string) {
  const path = typed.replace(/^~(?=$|\/)/, homedir());
  const refuse = (why: string) => new AppError('validation', `${typed} ${why}`);
  if (!isAbsolute(path)) throw refuse('is not an absolute path. Give the full path of a git repository on the server.');
  const found = await stat(path).catch(() => null);
  if (!found) throw refuse('does not exist on the server. Give the path of a git repository.');
  if (!found.isDirectory()) throw refuse('is a file, not a git repository. Give the repository’s folder.');

  const [top, head] = await Promise.all([tryGit(path, ['rev-parse', '--show-toplevel']), commitOf(path, 'HEAD')]);
  if (top.failed) {
    throw refuse(
      `is not a git repository that can be used. Run "git init" there, or pick another folder. (${top.stderr.trim()})`,
    );
  }
  if (!head) throw refuse('has no commits yet. Make a first commit, then try again.');
  return { root: top.stdout, subfolder: relative(top.stdout, await realpath(path)) };
}

export async function hasFolder(repository: string, revision: string, folder: string) {
  return (await tryGit(repository, ['cat-file', '-t', '--end-of-options', `${revision}:${folder}`])).stdout === 'tree';
}

export async function commitOf(repository: string, revision: string) {
  const result = await tryGit(repository, [
    'rev-parse',
    '--verify',
    '--quiet',
    '--end-of-options',
    `${revision}^{commit}`,
  ]);
  return result.failed ? null : result.stdout;
}

export const isAncestor = (repository: string, older: string, newer: string) =>
  succeeds(repository, 'merge-base', '--is-ancestor', '--end-of-options', older, newer);

const HEADS = 'refs/heads/';

export const branchOfRef = (ref: string) => (ref.startsWith(HEADS) ? ref.slice(HEADS.length) : ref);

/** What a named base stands for: a local branch first, else any revision. Unnamed, what is checked out. */
export async function resolveBase(repository: string, name?: string) {
  if (!name)
    return (
      (await tryGit(repository, ['symbolic-ref', '--quiet', 'HEAD'])).stdout || git(repository, 'rev-parse', 'HEAD')
    );
  for (const ref of [HEADS + name, name]) if (await commitOf(repository, ref)) return ref;
  throw new AppError('validation', `${repository} has no branch named ${name}.`);
}

export async function recentBranches(repository: string, most: number) {
  const listing = await git(
    repository,
    'for-each-ref',
    '--sort=-committerdate',
    '--format=%(refname:lstrip=2)',
    'refs/heads',
  );
  return listing
    .split('\n')
    .filter((name) => name && !name.startsWith('taskproof/'))
    .slice(0, most);
}

/** A repository, and the ref that work in it starts from. */
export interface Source {
  root: string;
  baseRef: string;
  /** The folder of the base that work starts in, if that is not the top. */
  subfolder?: string;
  /** A folder that was asked for, but that the base does not have. */
  untrackedFolder?: string;
}
