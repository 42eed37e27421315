// A sandbox's repository has copies of the real one's refs, so that an agent can merge main or describe a tag.
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { OwnRef } from '@/domain/git-state';
import { git, gitIn, lines, tryGit } from '../git/git';
import { SCRATCH_IDENTITY } from '../git/identity';
import type { MadeWorktree } from '../git/worktree';
import type { RefListing } from './seed';

const STASH = 'refs/stash';

/** It holds each ref as it was last copied. One that differs from that now was moved inside the sandbox. */
const recordOf = (gitDir: string) => join(gitDir, 'taskproof-borrowed-refs');

export const recordBorrowedRefs = (gitDir: string, refs: RefListing) =>
  writeFile(recordOf(gitDir), JSON.stringify(refs));

const readRecord = (gitDir: string): Promise<RefListing> =>
  readFile(recordOf(gitDir), 'utf8')
    .then(JSON.parse)
    .catch(() => ({}));

async function listRefs(path: string, ...kinds: string[]): Promise<RefListing> {
  const listing = await git(path, 'for-each-ref', '--format=%(refname) %(objectname)', ...kinds);
  return Object.fromEntries(lines(listing).map((line) => line.split(' ')));
}

/** A branch that is checked out, or that was moved inside the sandbox, stays as it is. */
export async function updateBorrowedRefs({ path, gitDir }: MadeWorktree, lent: RefListing) {
  const record = await readRecord(gitDir);
  const changed = [...new Set([...Object.keys(record), ...Object.keys(lent)])].filter(
    (name) => record[name] !== lent[name],
  );
  if (changed.length === 0) return;

  // This fails while a copy points to a commit that the real repository has dropped, and which is deleted below.
  const current = await listRefs(path).catch(() => record);
  const { stdout: checkedOut } = await tryGit(path, ['symbolic-ref', '--quiet', 'HEAD']);
  const due = changed.filter((name) => name !== checkedOut && [record[name], lent[name]].includes(current[name]));
  // Deletions first and apart: `topic` must be gone before `topic/one` can be made.
  const deletions = due.filter((name) => !lent[name]).map((name) => `delete ${name}\n`);
  const updates = due.filter((name) => lent[name]).map((name) => `update ${name} ${lent[name]}\n`);
  for (const commands of [deletions, updates].filter(({ length }) => length > 0)) {
    // A name can clash with a branch of the agent's. The copies are only a convenience, so they then stay behind.
    if ((await tryGit(path, ['update-ref', '--stdin'], { input: commands.join('') })).failed) return;
  }
  for (const name of due) {
    const id = lent[name];
    if (id) record[name] = id;
    else delete record[name];
  }
  await recordBorrowedRefs(gitDir, record);
}

/** The branches, tags and stashes that would be lost with the folder. Stashes come oldest first. */
export async function listOwnRefs({ path, gitDir }: MadeWorktree): Promise<OwnRef[]> {
  const record = await readRecord(gitDir);
  const refs = Object.entries(await listRefs(path, 'refs/heads', 'refs/tags'));
  const stashes = lines(await git(path, 'stash', 'list', '--format=%H')).reverse();
  return [
    ...refs.filter(([name, id]) => record[name] !== id).map(([name, id]) => ({ name, id })),
    ...stashes.map((id) => ({ name: STASH, id })),
  ];
}

export async function restoreOwnRefs(path: string, refs: OwnRef[]) {
  const { stdout: checkedOut } = await tryGit(path, ['symbolic-ref', '--quiet', 'HEAD']);
  const borrowed = Object.keys(await listRefs(path));
  for (const { name, id } of refs.filter((ref) => ref.name !== checkedOut)) {
    // `fix` cannot stand beside a `fix/login` that the real repository has gained.
    const clashing = borrowed.filter((other) => other.startsWith(`${name}/`) || name.startsWith(`${other}/`));
    for (const other of clashing) await git(path, 'update-ref', '-d', other);
    const subject = await git(path, 'log', '--max-count=1', '--format=%s', id, '--').catch(() => '');
    // git lists stashes from the log of their ref.
    await gitIn(path, { env: SCRATCH_IDENTITY })('update-ref', '--create-reflog', '-m', subject || name, name, id);
  }
}
