import { appendFile, mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { BRANCHES } from '@/domain/git-state';
import { namesFilters } from '../git/filters';
import { git, gitIn } from '../git/git';
import { type MadeWorktree, WRITE_FILES } from '../git/worktree';
import { recordBorrowedRefs, updateBorrowedRefs } from './borrowed-refs';
import { BORROWED_SETTINGS, writeBorrowedSettings } from './borrowed-settings';
import type { RepositorySeed } from './seed';

/**
 * Makes a repository without its files, which borrows the real one's objects. A worktree would share that one's hooks,
 * settings and refs, where whatever an agent planted would run as the server.
 */
export async function createPrivateRepository(path: string, seed: RepositorySeed, head: string, branch: string | null) {
  const gitDir = join(path, '.git');
  await mkdir(path);
  // Its refs are written as a file below.
  const init = gitIn(path, { env: { GIT_DEFAULT_REF_FORMAT: 'files' } });
  await init('init', '--quiet', '--template=', `--object-format=${seed.objectFormat}`);
  await mkdir(join(gitDir, 'info'));

  const own = `${BRANCHES}${branch}`;
  const clashes = ([name]: [string, string]) => name.startsWith(`${own}/`) || own.startsWith(`${name}/`);
  const borrowed = Object.fromEntries(Object.entries(seed.refs).filter((ref) => !branch || !clashes(ref)));
  const refs = branch ? { ...borrowed, [own]: head } : borrowed;
  const files = {
    ...seed.files,
    'objects/info/alternates': `${join(seed.gitDir, 'objects')}\n`,
    'packed-refs': Object.entries(refs)
      .map(([name, id]) => `${id} ${name}\n`)
      .join(''),
    HEAD: branch ? `ref: ${own}\n` : `${head}\n`,
  };
  for (const [name, content] of Object.entries(files)) if (content) await writeFile(join(gitDir, name), content);
  await recordBorrowedRefs(gitDir, seed.refs);
  await writeBorrowedSettings(gitDir, seed);
  // git adds to the last section of a name, and what is set in the sandbox must come after the borrowed settings.
  await appendFile(join(gitDir, 'config'), `[include]\n\tpath = ${BORROWED_SETTINGS}\n[core]\n`);
}

export async function refreshPrivateRepository(worktree: MadeWorktree, seed: RepositorySeed) {
  await writeBorrowedSettings(worktree.gitDir, seed);
  await updateBorrowedRefs(worktree, seed.refs);
}

/** Without filters, writing files cannot hang or need the network. Returns false, having done nothing, if there are some. */
export async function writeUnfilteredFiles(worktree: MadeWorktree) {
  if (await namesFilters(worktree)) return false;
  await git(worktree.path, ...WRITE_FILES);
  return true;
}
