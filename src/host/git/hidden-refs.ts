import { basename } from 'node:path';
import { BRANCHES } from '@/domain/git-state';
import { gitIn, lines, tryGit, WITHOUT_HOOKS } from './git';
import { commitOf, isAncestor } from './repository';
import { isBeingRebased } from './unsaved-work';
import { worktreeOn } from './worktree';

/** Where hooks are tracked files, a merge may have brought in a `reference-transaction` hook of an agent's. */
const UPDATE_REF = [...WITHOUT_HOOKS, 'update-ref'];

/** Among a workspace's hidden refs: where its sandbox last put the task's branch. */
const PUBLISHED = 'published';

/** Among them too, before a person's id: the files as that person last saw them. */
const LOOK = 'look-';

const refFolder = (workspaceId: string) => `refs/taskproof/${workspaceId}`;

/** Hidden refs, named after what they point to, keep commits and trees safe from `git gc`. */
export async function keepObjects(repository: string, workspaceId: string, ids: string[]) {
  const input = ids.map((id) => `update ${refFolder(workspaceId)}/${id} ${id}\n`).join('');
  await gitIn(repository, { input })(...UPDATE_REF, '--stdin');
}

export async function keepLook(repository: string, workspaceId: string, userId: string, tree: string) {
  await gitIn(repository)(...UPDATE_REF, `${refFolder(workspaceId)}/${LOOK}${userId}`, tree);
}

/** Deletes the refs of a workspace's objects that are not `needed`. If none is, it deletes all its hidden refs. */
export async function dropObjects(repository: string, workspaceId: string, needed: string[]) {
  const kept = new Set([...needed, PUBLISHED]);
  const isKept = (name: string) => needed.length > 0 && (kept.has(name) || name.startsWith(LOOK));
  const listed = await tryGit(repository, ['for-each-ref', '--format=%(refname)', refFolder(workspaceId)]);
  const input = lines(listed.stdout)
    .filter((ref) => !isKept(basename(ref)))
    .map((ref) => `delete ${ref}\n`)
    .join('');
  if (input) await tryGit(repository, [...UPDATE_REF, '--stdin'], { input });
}

/**
 * Moves the task's branch to where it stands in a sandbox's own repository. Returns false, and leaves it, if a person
 * has it checked out, or has put commits of their own on it.
 */
export async function publishBranch(repository: string, workspaceId: string, branch: string, head: string) {
  const ref = BRANCHES + branch;
  const published = `${refFolder(workspaceId)}/${PUBLISHED}`;
  const tip = await commitOf(repository, ref);
  if (tip === head) return true;
  if (tip) {
    if ((await worktreeOn(repository, branch)) || (await isBeingRebased(repository, branch))) return false;
    // The agent may have amended or rebased what it put there.
    const isOurs = (await commitOf(repository, published)) === tip;
    if (!isOurs && !(await isAncestor(repository, tip, head))) return false;
  }
  const input = `${tip ? `update ${ref} ${head} ${tip}` : `create ${ref} ${head}`}\nupdate ${published} ${head}\n`;
  const reason = 'taskproof: fetched from the sandbox';
  return !(await tryGit(repository, [...UPDATE_REF, '-m', reason, '--stdin'], { input })).failed;
}
