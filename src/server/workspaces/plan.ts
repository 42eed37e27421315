import { join } from 'node:path';
import { and, arrayContains, eq } from 'drizzle-orm';
import { newId } from '@/common/id';
import { fieldError } from '@/domain/error';
import type { Source } from '@/domain/git-state';
import { type Phrase, phrase } from '@/domain/phrase';
import type { CreateTaskInput } from '@/domain/task-input';
import { runners } from '../db/schema/runners';
import { checkouts, workspaces } from '../db/schema/workspaces';
import type { Tx } from '../live/event-log';
import { readSandboxSettings } from '../sandbox/sandbox-state';
import { notesOf } from './notes';
import { isUnmade, wantedPlace } from './placement';
import { registerRepository } from './repositories';
import { admit, findWorkspace, listCheckouts, lockWorkspace } from './workspace-row';

interface WorkspacePlan extends Pick<CreateTaskInput, 'parentId' | 'borrow' | 'fromTaskId' | 'after' | 'runnerLabel'> {
  projectId: string;
  branch: string;
  sources: Source[];
  /** Work in place, in this folder. */
  folder?: string;
  likeWorkspaceId?: string;
}

/** Stores what a new task's workspace will be, and returns its id. Nothing is made until an agent needs it. */
export async function planWorkspace(tx: Tx, root: string, plan: WorkspacePlan) {
  const { projectId, branch, parentId, fromTaskId } = plan;
  const parent = parentId ? await findWorkspace(tx.db, { projectId, taskId: parentId }) : null;
  if (plan.borrow) {
    if (!parent || !parentId || fromTaskId)
      throw fieldError('borrow', phrase`a task borrows its parent’s workspace, and no other. Name the parent.`);
    await lockWorkspace(tx, parent.workspace.id);
    return (await admit(tx.db, { projectId, taskId: parentId, by: null })).workspace.id;
  }

  const workspaceOf = async (taskId: string) => (await findWorkspace(tx.db, { projectId, taskId })).workspace;
  const startsFromIds = fromTaskId ? [(await workspaceOf(fromTaskId)).id] : [];
  const relativeId = fromTaskId ?? parentId ?? plan.after[0];
  const relative = relativeId && !plan.folder ? await workspaceOf(relativeId) : null;
  const inherited = relative ? await listCheckouts(tx.db, relative.id) : [];
  const sources: Source[] =
    plan.sources.length > 0
      ? plan.sources
      : inherited.map(({ repository, baseRef, subfolder }) => ({ root: repository, baseRef, subfolder }));

  const workspaceId = newId('workspace');
  // A person's folder is read before any agent starts, and a sandboxed agent of another task may have worked in it.
  const sandboxed = plan.folder !== undefined && (await readSandboxSettings(tx.db, projectId)).isOn;
  const like = plan.likeWorkspaceId ? await lockWorkspace(tx, plan.likeWorkspaceId) : relative;
  const runnerLabel = plan.runnerLabel ?? like?.runnerLabel;
  await tx.db
    .insert(workspaces)
    .values({ id: workspaceId, projectId, branch, startsFromIds, folder: plan.folder, sandboxed, runnerLabel });
  const taken = new Set<string>();
  // In one order, so that two tasks registering the same repositories cannot deadlock.
  for (const [position, source] of [...sources.entries()].sort(([, a], [, b]) => (a.root < b.root ? -1 : 1))) {
    const { id: repositoryId, name } = await registerRepository(tx, projectId, source.root);
    let folder = name;
    while (taken.has(folder.toLowerCase())) folder += `-${position + 1}`;
    taken.add(folder.toLowerCase());
    const path = join(root, workspaceId, folder);
    const { baseRef, subfolder, untrackedFolder } = source;
    const notes = notesOf('folder_not_tracked', { name }, untrackedFolder ? [join(source.root, untrackedFolder)] : []);
    await tx.db.insert(checkouts).values({
      projectId,
      workspaceId,
      repositoryId,
      position,
      baseRef,
      subfolder,
      path,
      notes,
      mayLinkToOriginals: false,
    });
  }
  return workspaceId;
}

/** For a label that a person or an agent has just typed. A task that inherits one takes it as it is. */
export async function refuseUnusableLabel(tx: Tx, workspaceId: string, projectId: string, runnerLabel: string) {
  const refuse = (problem: Phrase) => fieldError('runnerLabel', problem);
  const workspace = await lockWorkspace(tx, workspaceId);
  const own = await listCheckouts(tx.db, workspaceId);
  if (workspace?.runnerLabel !== runnerLabel || !isUnmade(workspace, own))
    throw refuse(phrase`needs a task with a repository and a workspace of its own`);
  if (wantedPlace(workspace, own).kind === 'container')
    throw refuse(phrase`cannot be given, because a repository of this task runs in containers`);
  const hasLabel = and(eq(runners.projectId, projectId), arrayContains(runners.labels, [runnerLabel]));
  if ((await tx.db.$count(runners, hasLabel)) === 0) throw refuse(phrase`is the label of no runner of this project`);
}

/** Has a workspace begin with the work of others too. A checkout that is already made stays as it is. */
export async function inheritWork(tx: Tx, workspaceId: string, otherIds: string[]) {
  const earlier = (await lockWorkspace(tx, workspaceId))?.startsFromIds ?? [];
  const startsFromIds = [...new Set([...earlier, ...otherIds])];
  await tx.db.update(workspaces).set({ startsFromIds }).where(eq(workspaces.id, workspaceId));
}
