import { lstat, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fields, git, gitIn, tryGit } from './git';
import type { MadeWorktree } from './worktree';

/** Those of the paths that git passes through a filter, as it does for Git LFS and git-crypt. */
export async function filteredPaths(checkout: string, paths: string[]) {
  const input = paths.join('\0');
  const answers = fields(await gitIn(checkout, { input })('check-attr', '-z', '--stdin', 'filter'));
  // Each answer has three fields: the path, the attribute and its value.
  return paths.filter((_, index) => !['unspecified', 'unset'].includes(answers[index * 3 + 2] ?? 'unset'));
}

/** The options with which git lets filters fail, or null if none is required to succeed. */
export async function lenientFilterOptions(checkout: string) {
  const required = await tryGit(checkout, ['config', '-z', '--name-only', '--get-regexp', '^filter\\..*\\.required$']);
  if (required.failed) return null;
  const settings = [...fields(required.stdout).map((name) => `${name}=false`), 'lfs.skipDownloadErrors=true'];
  return settings.flatMap((setting) => ['-c', setting]);
}

/**
 * `write` runs git with the given options before its command. If it fails, it is repeated with filters allowed to fail,
 * so that one bad file does not hold back the others. Returns whether that was needed.
 */
export async function writeDespiteFilters(
  write: (options: string[]) => Promise<unknown>,
  findLenientOptions: () => Promise<string[] | null>,
) {
  try {
    await write([]);
    return false;
  } catch (error) {
    const lenient = await findLenientOptions();
    if (!lenient) throw error;
    await write(lenient);
    return true;
  }
}

/** The files of `tree` that a failed filter left as git stores them: a pointer or ciphertext, known by its size. */
export async function unconvertedFiles(checkout: string, tree: string) {
  const storedSizes = new Map<string, number>();
  for (const entry of fields(await git(checkout, 'ls-tree', '-r', '--long', '-z', tree))) {
    const tab = entry.indexOf('\t');
    storedSizes.set(entry.slice(tab + 1), Number(entry.slice(0, tab).split(' ').at(-1)));
  }
  const unconverted: string[] = [];
  for (const name of await filteredPaths(checkout, [...storedSizes.keys()])) {
    const found = await lstat(join(checkout, name)).catch(() => null);
    if (found?.isFile() && found.size > 0 && found.size === storedSizes.get(name)) unconverted.push(name);
  }
  return unconverted;
}

/** Whether writing the files of HEAD could start a filter. Outside a sandbox, personal attributes could name one too. */
export async function namesFilters({ path, gitDir }: MadeWorktree) {
  const own = await readFile(join(gitDir, 'info/attributes'), 'utf8').catch(() => '');
  const { exitCode } = await tryGit(path, ['grep', '--quiet', 'filter', 'HEAD', '--', ':(glob)**/.gitattributes']);
  return own.includes('filter') || exitCode !== 1;
}
