import { join } from 'node:path';
import { AppError } from '@/domain/error';
import type { CreateTaskInput } from '@/domain/task-input';
import { newId } from '../db/id';
import { checkouts, workspaces } from '../db/schema/workspaces';
import type { Tx } from '../live/event-log';
import { registerRepository, type Source } from './repositories';
import { admit, findWorkspace, listCheckouts, lockWorkspace } from './workspace-row';

interface Wish extends Pick<CreateTaskInput, 'parentId' | 'borrow' | 'fromTaskId'> {
  projectId: string;
  branch: string;
  sources: Source[];
}

/** Stores what a new task's workspace will be, and returns its id. Nothing is made until an agent needs it. */
export async function planWorkspace(tx: Tx, root: string, wish: Wish) {
  const { projectId, branch, parentId, fromTaskId } = wish;
  const parent = parentId ? await findWorkspace(tx.db, { projectId, taskId: parentId }) : null;
  if (wish.borrow) {
    if (!parent || !parentId || fromTaskId)
      throw new AppError('validation', 'borrow: a task borrows its parent’s workspace, and no other. Name the parent.');
    await lockWorkspace(tx, parent.workspace.id);
    return (await admit(tx.db, { projectId, taskId: parentId, by: null })).workspace.id;
  }

  const startsFromId = fromTaskId && (await findWorkspace(tx.db, { projectId, taskId: fromTaskId })).workspace.id;
  const inherited = startsFromId ? await listCheckouts(tx.db, startsFromId) : [];
  const sources =
    wish.sources.length > 0
      ? wish.sources
      : inherited.map(({ repository, baseRef }) => ({ root: repository, baseRef }));
  if (sources.length === 0) throw new AppError('validation', 'repositories: name at least one (--repo PATH).');

  const workspaceId = newId('workspace');
  await tx.db.insert(workspaces).values({ id: workspaceId, projectId, branch, startsFromId });
  const taken = new Set<string>();
  // In one order, so that two tasks registering the same repositories cannot deadlock.
  for (const [position, source] of [...sources.entries()].sort(([, a], [, b]) => (a.root < b.root ? -1 : 1))) {
    const { id: repositoryId, name } = await registerRepository(tx, projectId, source.root);
    let folder = name;
    while (taken.has(folder.toLowerCase())) folder += `-${position + 1}`;
    taken.add(folder.toLowerCase());
    const path = join(root, workspaceId, folder);
    await tx.db
      .insert(checkouts)
      .values({ projectId, workspaceId, repositoryId, position, baseRef: source.baseRef, path });
  }
  return workspaceId;
}
