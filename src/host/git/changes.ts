import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import { type ChangedFile, capDiff, type FileChange } from '@/domain/diff';
import { limits } from '@/domain/limits';
import type { Range } from '../host';
import { fields, type GitOptions, git, gitIn, runGit, tryGit } from './git';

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

const ends = ({ from, to }: Range) => (to ? [from, to] : [from]);
const literal = (path: string) => `:(literal)${path}`;
const UNTRACKED = ['ls-files', '--others', '--exclude-standard', '-z'];

export const byPath = (a: ChangedFile, b: ChangedFile) => (a.path < b.path ? -1 : 1);

/** What `git diff` lists for these arguments. */
export const diffFiles = async (checkout: string, args: string[], options?: GitOptions) => [
  ...parseChanges(await gitIn(checkout, options)(...DIFF, '--raw', '--numstat', '-z', ...args, '--')),
];

export const changedFiles = async (checkout: string, range: Required<Range>) =>
  (await diffFiles(checkout, ends(range))).sort(byPath);

export const untrackedFiles = async (checkout: string, ...paths: string[]) =>
  fields(await git(checkout, ...UNTRACKED, '--', ...paths.map(literal)));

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
  const oldPath = previousPath ?? path;
  const old = `${range.from}:${oldPath}`;
  const now = range.to ? null : await lstat(join(checkout, path)).catch(() => null);
  const isUntracked = async () => now !== null && (await untrackedFiles(checkout, path)).includes(path);

  // A file that was moved without git's knowledge is compared with the blob that it was.
  const isMoved = previousPath !== null && (await isUntracked());
  const args = isMoved ? [old, '--', literal(path)] : [...ends(range), '--', literal(oldPath), literal(path)];
  const change = await readDiff(checkout, args, path, mostLines);
  if (!change) return !isMoved && (await isUntracked()) ? newFileChange(checkout, path, mostLines) : noLines(path);
  if (change.kind !== 'binary') return change;

  // git also says "binary" of any file past the threshold, on either side.
  const sizeOf = async (blob: string) => Number((await tryGit(checkout, ['cat-file', '-s', blob])).stdout);
  const sizes = [await sizeOf(old), range.to ? await sizeOf(`${range.to}:${path}`) : (now?.size ?? 0)];
  return sizes.some((size) => size > limits.diffBytes) ? { kind: 'too_large' } : change;
}

/** A file that git does not track, as all added. The caller has made sure that the path stays inside the folder. */
export async function newFileChange(folder: string, path: string, mostLines: number): Promise<FileChange> {
  const stats = await lstat(join(folder, path)).catch(() => null);
  if (stats && stats.size > limits.diffBytes) return { kind: 'too_large' };
  return (await readDiff(folder, ['--no-index', '--', '/dev/null', `./${path}`], path, mostLines)) ?? noLines(path);
}

const noLines = (path: string): FileChange => ({ kind: 'text', diff: { path, hunks: [], omittedLines: 0 } });

/** Null if git sees no difference. */
async function readDiff(folder: string, args: string[], path: string, mostLines: number): Promise<FileChange | null> {
  const { stdout, isTooLarge } = await runGit(folder, [...DIFF, ...args], { maxBytes: limits.diffBytes });
  if (isTooLarge) return { kind: 'too_large' };
  const patch = stdout.toString();
  if (!patch) return null;
  if (/^Binary files /m.test(patch)) return { kind: 'binary' };
  // Loaded late, so that a worker starts at once.
  const { parsePatch } = await import('diff');
  const hunks = parsePatch(patch).flatMap((file) => file.hunks);
  return { kind: 'text', diff: capDiff(path, hunks, mostLines) };
}

export const listFiles = async (checkout: string) =>
  fields(await git(checkout, 'ls-files', '--cached', '--others', '--exclude-standard', '--deduplicate', '-z'));

/** Ignored files, and ignored folders as one entry that ends in a slash. */
export const ignoredEntries = async (checkout: string) =>
  fields(await git(checkout, ...UNTRACKED, '--ignored', '--directory'));
