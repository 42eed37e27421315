import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { digest } from '@/common/secret';
import { git, gitFailure, gitIn, tryGit } from '../git/git';
import { treeOf } from '../git/repository';
import { nestedRepositories } from '../git/unsaved-work';

const BASE_REF = 'refs/taskproof/base';

/** Stores a plain folder's files in the git directory `store`. Its base is set at the first call. */
export async function hashFolder(path: string, store: string, startsEmpty: boolean) {
  if (!existsSync(join(store, 'HEAD'))) await git(path, 'init', '--quiet', '--bare', '--template=', store);
  const tree = await hashFiles(path, store);
  const first = startsEmpty ? await gitIn(store, { input: '' })('mktree') : tree;
  // git refuses this once the ref exists.
  await tryGit(store, ['update-ref', BASE_REF, first, '']);
  return { tree, base: await git(store, 'rev-parse', BASE_REF) };
}

/** A tree names only the commit of a submodule or a nested repository. This digests the edits inside; empty if none. */
export async function digestNestedEdits(path: string, store: string, tree: string): Promise<string> {
  const edits: string[] = [];
  for (const name of await nestedRepositories(store, tree)) {
    const nested = join(path, name);
    if (!existsSync(join(nested, '.git'))) continue;
    const nestedTree = await hashFiles(nested, await git(nested, 'rev-parse', '--absolute-git-dir'), 'HEAD');
    const deeper = await digestNestedEdits(nested, nested, nestedTree);
    if (deeper) edits.push(name, `${nestedTree}~${deeper}`);
    else if (nestedTree !== (await treeOf(nested, 'HEAD'))) edits.push(name, nestedTree);
  }
  return edits.length > 0 ? digest(edits.join()).slice(0, 16) : '';
}

/** In an index of its own, so that every file is read. With `from`, files that it tracks count although they are ignored. */
async function hashFiles(path: string, gitDir: string, from?: string) {
  const env = { GIT_DIR: gitDir, GIT_WORK_TREE: path, GIT_INDEX_FILE: join(gitDir, `taskproof-index-${randomUUID()}`) };
  try {
    if (from) await gitIn(path, { env })('read-tree', from);
    const added = await tryGit(path, ['add', '--all', '--ignore-errors'], { env });
    if (added.failed && added.exitCode !== 1) throw gitFailure(added.stderr);
    return await gitIn(path, { env })('write-tree');
  } finally {
    await rm(env.GIT_INDEX_FILE, { force: true });
  }
}
