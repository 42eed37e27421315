// The two ends of carrying objects out of a sandbox: packing runs inside it, and unpacking in the real repository.
import { randomUUID } from 'node:crypto';
import { mkdir, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { git, gitIn, lines } from '../git/git';
import { readMerging } from '../git/position';
import { ownCommits } from '../git/reflog';
import type { MadeWorktree } from '../git/worktree';

export async function readOwnHistory(worktree: MadeWorktree) {
  const [head, merging = [], madeHere] = await Promise.all([
    git(worktree.path, 'rev-parse', 'HEAD'),
    readMerging(worktree),
    ownCommits(worktree.path, ['HEAD']),
  ]);
  return { head, merging, madeHere: [...madeHere] };
}

export async function findMissingObjects(repository: string, ids: string[]) {
  const answers = await gitIn(repository, { input: `${ids.join('\n')}\n` })('cat-file', '--batch-check');
  return lines(answers).flatMap((answer) => /^(\S+) missing$/.exec(answer)?.[1] ?? []);
}

/** For `git pack-objects --revs`. A commit's files count as known only if its tree is named too. */
export const packInput = (wanted: string[], known: string[]) =>
  `${[...wanted, ...known.flatMap((id) => [`^${id}`, `^${id}^{tree}`])].join('\n')}\n`;

/** Packs what `ids` need and the real repository lacks. Returns the pack, and the folder that the caller removes. */
export async function packObjects({ path, gitDir }: MadeWorktree, ids: string[], baseCommit: string) {
  const folder = join(gitDir, `taskproof-pack-${randomUUID()}`);
  await mkdir(folder);
  const input = packInput(ids, [baseCommit]);
  const pack = ['-c', 'pack.packSizeLimit=0', 'pack-objects', '--quiet', '--revs', '--local', join(folder, 'pack')];
  const name = await gitIn(path, { input })(...pack);
  return { folder, pack: join(folder, `pack-${name}.pack`) };
}

/** `--strict` refuses an object that is malformed, names `.git`, or points to one that is missing. */
export async function unpackObjects(repository: string, pack: string) {
  await gitIn(repository, { inputFile: pack })('unpack-objects', '-q', '--strict');
}

/** The ids of the files that Git LFS keeps for a repository. */
export async function listLfsObjects(gitDir: string) {
  const entries = await readdir(join(gitDir, 'lfs/objects'), { recursive: true }).catch(() => []);
  return entries.flatMap((entry) => /[0-9a-f]{64}$/.exec(entry)?.[0] ?? []);
}

export const findLfsFolder = async (repository: string) =>
  join(await git(repository, 'rev-parse', '--path-format=absolute', '--git-common-dir'), 'lfs');
