import { lstat, readFile, realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { type ChangedFile, capDiff, type FileChange } from '@/domain/diff';
import { AppError } from '@/domain/error';
import { limits, megabytes } from '@/domain/limits';
import { phrase } from '@/domain/phrase';
import { fileVersion } from '../files/file-version';
import type { DiffOptions, Range } from '../host';
import { fields, type GitOptions, git, gitIn, runGit, succeeds, tryGit } from './git';

// Past the threshold git treats a file as binary, and does not read it to count lines.
const DIFF = [
  '-c',
  `core.bigFileThreshold=${limits.diffBytes}`,
  '-c',
  'diff.autoRefreshIndex=true',
  'diff',
  '--no-ext-diff',
  '--no-textconv',
  '--no-color',
  '--find-renames',
  '--submodule=short',
];
/** Whatever a person's own settings say, so that a hunk is the same when it is shown and when it is reverted. */
const HUNKS = ['--unified=3', '--inter-hunk-context=0'];
const STATUSES: Record<string, ChangedFile['status']> = { A: 'added', D: 'deleted', R: 'renamed' };

const ends = ({ from, to }: Range) => (to ? [from, to] : [from]);
export const literal = (path: string) => `:(literal)${path}`;
const UNTRACKED = ['ls-files', '--others', '--exclude-standard', '-z'];

const byPath = (a: ChangedFile, b: ChangedFile) => (a.path < b.path ? -1 : 1);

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
      const [before = '', after = '', , , letter = ''] = record.slice(1).split(' ');
      const status = STATUSES[letter.charAt(0)] ?? 'modified';
      const hasNewMode = before !== after && status !== 'added' && status !== 'deleted';
      const previousPath = status === 'renamed' ? take() : null;
      const path = take();
      files.set(path, { path, previousPath, status, lines: null, ...(hasNewMode && { modes: { before, after } }) });
      continue;
    }
    const [added, removed, ...name] = record.split('\t');
    const file = files.get(name.join('\t') || (take() && take()));
    if (file && added !== '-') file.lines = { added: Number(added), removed: Number(removed) };
  }
  return files.values();
}

type FilePaths = Pick<ChangedFile, 'path' | 'previousPath'>;

/**
 * What `git diff` is given for one file, or null for an untracked one that is new. git reads only what it tracks or
 * lists as untracked, so no path can lead out of the checkout.
 */
async function diffArguments(checkout: string, range: Range, { path, previousPath }: FilePaths) {
  const oldPath = previousPath ?? path;
  const isUntracked = !range.to && (await untrackedFiles(checkout, path)).includes(path);
  if (!isUntracked) return [...ends(range), '--', literal(oldPath), literal(path)];
  // It was moved without git's knowledge, or a look holds it. So it is compared with the blob that it was.
  const old = `${range.from}:${oldPath}`;
  return (await succeeds(checkout, 'cat-file', '-e', old)) ? [old, '--', literal(path)] : null;
}

export async function fileChange(
  checkout: string,
  range: Range,
  file: FilePaths,
  options: DiffOptions,
): Promise<FileChange> {
  const { path, previousPath } = file;
  const [args, version] = await Promise.all([
    diffArguments(checkout, range, file),
    range.to ? undefined : fileVersion(checkout, path),
  ]);
  if (!args) return newFileChange(checkout, path, options);
  const change = await readDiff(checkout, args, path, options);
  if (change.kind === 'too_large') return change;
  if (change.kind === 'text') {
    const maxBytes = change.diff.hunks.length > 0 ? options.mostTextBytes : undefined;
    return { ...change, version, text: maxBytes ? await readNewSide(checkout, range, path, maxBytes) : undefined };
  }

  // git also says "binary" of any file past the threshold, on either side.
  const sizeOf = async (blob: string) => Number((await tryGit(checkout, ['cat-file', '-s', blob])).stdout);
  const sizes = [
    await sizeOf(`${range.from}:${previousPath ?? path}`),
    range.to ? await sizeOf(`${range.to}:${path}`) : ((await lstat(join(checkout, path)).catch(() => null))?.size ?? 0),
  ];
  return sizes.some((size) => size > limits.diffBytes) ? { kind: 'too_large' } : change;
}

/** Undefined for a file that is gone, too large, or no plain file of the checkout. */
async function readNewSide(checkout: string, { to }: Range, path: string, maxBytes: number) {
  if (to) {
    const { stdout, failed } = await runGit(checkout, ['cat-file', 'blob', `${to}:${path}`], { maxBytes });
    return failed ? undefined : stdout.toString();
  }
  const full = join(checkout, path);
  const stats = (await realpath(full).catch(() => null)) === full ? await lstat(full).catch(() => null) : null;
  return stats?.isFile() && stats.size <= maxBytes ? readFile(full, 'utf8').catch(() => undefined) : undefined;
}

/** A file that git does not track, as all added. The caller has made sure that the path stays inside the folder. */
export async function newFileChange(folder: string, path: string, options: DiffOptions): Promise<FileChange> {
  const stats = await lstat(join(folder, path)).catch(() => null);
  if (stats && stats.size > limits.diffBytes) return { kind: 'too_large' };
  const version = await fileVersion(folder, path);
  const change = await readDiff(folder, ['--no-index', '--', '/dev/null', `./${path}`], path, options);
  return change.kind === 'text' ? { ...change, version } : change;
}

const runDiff = (folder: string, args: string[]) =>
  runGit(folder, [...DIFF, ...HUNKS, ...args], { maxBytes: limits.diffBytes });

async function parseFiles(patch: string) {
  // Loaded late, so that a worker starts at once.
  const { parsePatch } = await import('diff');
  return parsePatch(patch);
}

async function readDiff(folder: string, args: string[], path: string, options: DiffOptions): Promise<FileChange> {
  const { stdout, isTooLarge } = await runDiff(
    folder,
    options.hidesWhitespace ? ['--ignore-all-space', ...args] : args,
  );
  if (isTooLarge) return { kind: 'too_large' };
  const patch = stdout.toString();
  if (/^Binary files /m.test(patch)) return { kind: 'binary' };
  const hunks = (await parseFiles(patch)).flatMap((file) => file.hunks);
  return { kind: 'text', diff: capDiff(path, hunks, options.mostLines) };
}

/**
 * A file's hunks with one character for each byte, so that text in any encoding can be written back. Null if git sees it
 * as added or deleted, or as both, which is how it shows a link that became a file.
 */
export async function exactHunks(checkout: string, from: string, file: FilePaths) {
  const args = await diffArguments(checkout, { from }, file);
  if (!args) return null;
  const { stdout, failed } = await runDiff(checkout, args);
  const files = failed ? [] : await parseFiles(stdout.toString('latin1'));
  const lacksOneSide = files.some(({ oldFileName, newFileName }) => [oldFileName, newFileName].includes('/dev/null'));
  return lacksOneSide ? null : files.flatMap(({ hunks }) => hunks);
}

/** Through its filters, since Git LFS stores only a pointer. */
export async function readImageAsBase64(checkout: string, tree: string, path: string) {
  const maxBytes = limits.comparedImageBytes;
  const { stdout, failed, isTooLarge } = await runGit(checkout, ['cat-file', '--filters', `${tree}:${path}`], {
    maxBytes,
  });
  if (isTooLarge) throw new AppError('validation', phrase`${path} is larger than the limit of ${megabytes(maxBytes)}.`);
  if (failed) throw new AppError('not_found', phrase`${path} does not exist, or is a link to nothing.`);
  return stdout.toString('base64');
}

export const listFiles = async (checkout: string) =>
  fields(await git(checkout, 'ls-files', '--cached', '--others', '--exclude-standard', '--deduplicate', '-z'));

/** Ignored files, and ignored folders as one entry that ends in a slash. */
export const ignoredEntries = async (checkout: string) =>
  fields(await git(checkout, ...UNTRACKED, '--ignored', '--directory'));
