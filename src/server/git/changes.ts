import { parsePatch } from 'diff';
import { type ChangedFile, capDiff, type FileChange } from '@/domain/diff';
import { AppError } from '@/domain/error';
import { limits } from '@/domain/limits';
import { fields, git, tryGit } from './git';

const PLAIN_DIFF = ['--no-ext-diff', '--no-textconv', '--no-color', '--find-renames'];
const STATUSES: Record<string, ChangedFile['status']> = { A: 'added', D: 'deleted', R: 'renamed' };

/** Everything that differs from the base commit: committed, staged, modified or untracked. */
export async function changedFiles(checkout: string, base: string): Promise<ChangedFile[]> {
  const [diff, untracked] = await Promise.all([
    git(checkout, 'diff', ...PLAIN_DIFF, '--raw', '--numstat', '-z', base, '--'),
    git(checkout, 'ls-files', '--others', '--exclude-standard', '-z'),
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

/** One file's diff. Only a path that git itself lists as changed is read, so none can climb out of the checkout. */
export async function fileChange(checkout: string, base: string, path: string, mostLines: number): Promise<FileChange> {
  const file = (await changedFiles(checkout, base)).find((changed) => changed.path === path);
  if (!file) throw new AppError('not_found', `${path} has no changes.`);
  const tracked = [base, '--', ...[file.previousPath ?? path, path].map((name) => `:(literal)${name}`)];
  const run = (args: string[]) =>
    tryGit(checkout, ['diff', ...PLAIN_DIFF, ...args], { maxBuffer: limits.diffBytes, stripFinalNewline: false });

  let result = await run(tracked);
  if (!result.stdout && file.status === 'added') result = await run(['--no-index', '--', '/dev/null', `./${path}`]);
  if (result.isMaxBuffer) return { kind: 'too_large' };
  if (/^Binary files /m.test(result.stdout)) return { kind: 'binary' };
  const hunks = parsePatch(result.stdout).flatMap((patch) => patch.hunks);
  return { kind: 'text', diff: capDiff(path, hunks, mostLines) };
}

export const listFiles = async (checkout: string) =>
  fields(await git(checkout, 'ls-files', '--cached', '--others', '--exclude-standard', '--deduplicate', '-z'));
