import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { EntryChange } from '../host';
import { fields, git, gitFailure, gitIn, tryGit } from './git';

const KINDS: Record<string, EntryChange['kind']> = { '120000': 'link', '160000': 'repository' };
const ABSENT = '000000';
const PATHS_PER_CALL = 500;
const NO_MATCH = 1;

async function rawChanges(repository: string, from: string, to: string) {
  const listing = fields(
    await git(repository, 'diff-tree', '-r', '-z', '--no-renames', '--ignore-submodules=none', from, to),
  );
  return listing.flatMap((record, index) => {
    if (index % 2 === 1) return [];
    const [oldMode = '', mode = '', , id = ''] = record.slice(1).split(' ');
    return [{ path: listing[index + 1] ?? '', oldMode, mode, id }];
  });
}

export async function changedEntries(repository: string, from: string, to: string) {
  return (await rawChanges(repository, from, to)).map(
    ({ path, oldMode, mode, id }): EntryChange => ({
      path,
      kind: KINDS[mode === ABSENT ? oldMode : mode] ?? 'file',
      isNew: oldMode === ABSENT,
      id: mode === ABSENT ? null : id,
    }),
  );
}

export const listTreeFiles = async (repository: string, tree: string) =>
  fields(await git(repository, 'ls-tree', '-r', '-z', tree)).flatMap(
    (entry) => /^\d+ blob \w+\t(.*)$/s.exec(entry)?.[1] ?? [],
  );

/** The tree `into`, with these paths as they are in `from`. */
export async function mixTrees(repository: string, into: string, from: string, paths: string[]) {
  const taken = new Set(paths);
  const changes = (await rawChanges(repository, into, from)).filter(({ path }) => taken.has(path));
  const input = changes.map(({ mode, id, path }) => `${mode} ${id}\t${path}\0`).join('');
  const env = { GIT_INDEX_FILE: join(tmpdir(), `taskproof-index-${randomUUID()}`) };
  try {
    await gitIn(repository, { env })('-c', 'core.splitIndex=false', 'read-tree', into);
    await gitIn(repository, { env, input })('update-index', '-z', '--index-info');
    return await gitIn(repository, { env })('write-tree');
  } finally {
    await rm(env.GIT_INDEX_FILE, { force: true });
  }
}

/** Every file is read as text, since an agent could mark its own as binary. */
export async function searchTrees(repository: string, trees: string[], pattern: string, paths: string[]) {
  const found = new Set<string>();
  for (let start = 0; start < paths.length; start += PATHS_PER_CALL) {
    const some = paths.slice(start, start + PATHS_PER_CALL).map((path) => `:(literal)${path}`);
    const options = ['--text', '--no-color', '--files-with-matches', '-z', '--extended-regexp', '-e', pattern];
    const { stdout, stderr, exitCode } = await tryGit(repository, ['grep', ...options, ...trees, '--', ...some]);
    if (exitCode !== 0 && exitCode !== NO_MATCH) throw gitFailure(stderr);
    for (const match of fields(stdout)) found.add(match.slice(match.indexOf(':') + 1));
  }
  return [...found];
}
