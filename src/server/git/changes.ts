import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import { parsePatch } from 'diff';
import { type ChangedFile, capDiff, type FileChange } from '@/domain/diff';
import { limits } from '@/domain/limits';
import { fields, git, runGit, succeeds, tryGit } from './git';
import { commitOf } from './repository';

// Past the threshold git treats a file as binary, and does not read it to count lines.
const DIFF = [
  '-c',
  `core.bigFileThreshold=${limits.diffBytes}`,
  'diff',
  '--no-ext-diff',
  '--no-textconv',
  '--no-color',
  '--find-renames',
  '--submodule=short',
];
const STATUSES: Record<string, ChangedFile['status']> = { A: 'added', D: 'deleted', R: 'renamed' };

/** Two trees; or, without `to`, a commit and the files as they are: committed, staged, modified or untracked. */
export interface Range {
  from: string;
  to?: string;
}

const ends = ({ from, to }: Range) => (to ? [from, to] : [from]);
const literal = (path: string) => `:(literal)${path}`;
const UNTRACKED = ['ls-files', '--others', '--exclude-standard', '-z'];

/**
 * Where the checkout's work leaves the base branch. It follows a rebase or a switch of branch. Only the base's first
 * parents count, so work that has been merged into it still shows as the task's.
 */
export async function forkPoint(checkout: string, baseRef: string, start: string, lastFork: string) {
  const walk = await tryGit(checkout, [
    'rev-list',
    '--first-parent',
    '--parents',
    '--end-of-options',
    baseRef,
    '^HEAD',
    '--',
  ]);
  if (walk.failed) return lastFork;
  const fork = walk.stdout ? walk.stdout.split('\n').at(-1)?.split(' ')[1] : await commitOf(checkout, baseRef);
  if (!fork || fork === start) return start;
  // The base was fast-forwarded onto a commit that was made here.
  if (fork !== lastFork && (await git(checkout, 'log', '--walk-reflogs', '--format=%H %gs')).includes(`${fork} commit`))
    return lastFork;
  // A task that began on another's unmerged work has a start of its own, past the fork.
  const isAncestor = (older: string, newer: string) => succeeds(checkout, 'merge-base', '--is-ancestor', older, newer);
  return (await isAncestor(fork, start)) && (await isAncestor(start, 'HEAD')) ? start : fork;
}

export async function changedFiles(checkout: string, range: Range): Promise<ChangedFile[]> {
  const [diff, untracked] = await Promise.all([
    git(checkout, ...DIFF, '--raw', '--numstat', '-z', ...ends(range), '--'),
    range.to ? '' : git(checkout, ...UNTRACKED),
  ]);
  const added = fields(untracked).map(
    (path): ChangedFile => ({ path, previousPath: null, status: 'added', lines: null }),
  );
  return [...parseChanges(diff), ...added].sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** `--raw` records come first, then `--numstat` ones. A rename has two paths in each. */
function parseChanges(output: string) {
  const files = new Map<string, ChangedFile>();
  const rest = fields(output).reverse();
  const take = () => rest.pop() ?? '';
  while (rest.length > 0) {
    const record = take();
    if (record.startsWith(':')) {
      const status = STATUSES[record.split(' ')[4]?.[0] ?? ''] ?? 'modified';
      const previousPath = status === 'renamed' ? take() : null;
      const path = take();
      files.set(path, { path, previousPath, status, lines: null });
      continue;
    }
    const [added, removed, ...name] = record.split('\t');
    const file = files.get(name.join('\t') || (take() && take()));
    if (file && added !== '-') file.lines = { added: Number(added), removed: Number(removed) };
  }
  return files.values();
}

/** One file's diff. git reads only what it tracks or lists as untracked, so no path can lead out of the checkout. */
export async function fileChange(
  checkout: string,
  range: Range,
  file: Pick<ChangedFile, 'path' | 'previousPath'>,
  mostLines: number,
): Promise<FileChange> {
  const { path, previousPath } = file;
  const run = async (...args: string[]) => {
    const { stdout, isTooLarge } = await runGit(checkout, [...DIFF, ...args], { maxBytes: limits.diffBytes });
    return { stdout: stdout.toString(), isTooLarge };
  };
  const now = range.to ? null : await lstat(join(checkout, path)).catch(() => null);
  const isUntracked = async () => now && fields(await git(checkout, ...UNTRACKED, '--', literal(path))).includes(path);

  let result = await run(...ends(range), '--', literal(previousPath ?? path), literal(path));
  if (!result.stdout && (await isUntracked())) {
    if (now && now.size > limits.diffBytes) return { kind: 'too_large' };
    result = await run('--no-index', '--', '/dev/null', `./${path}`);
  }
  if (result.isTooLarge || (result.stdout && now && now.size > limits.diffBytes)) return { kind: 'too_large' };
  if (/^Binary files /m.test(result.stdout)) return { kind: 'binary' };
  const hunks = parsePatch(result.stdout).flatMap((patch) => patch.hunks);
  return { kind: 'text', diff: capDiff(path, hunks, mostLines) };
}

export const listFiles = async (checkout: string) =>
  fields(await git(checkout, 'ls-files', '--cached', '--others', '--exclude-standard', '--deduplicate', '-z'));

/** Ignored files, and ignored folders as one entry that ends in a slash. */
export const ignoredEntries = async (checkout: string) =>
  fields(await git(checkout, ...UNTRACKED, '--ignored', '--directory'));
