import { dirname, join } from 'node:path';
import { and, asc, eq, inArray, sql } from 'drizzle-orm';
import { AppError, noSuchSession, noSuchTask, onlyObserved } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import { refuseUndecidedRace } from '@/domain/race-refusals';
import type { Workspace } from '@/domain/workspace';
import type { WorkspaceAddress } from '@/domain/workspace-input';
import type { WorkspaceRef } from '@/host/host';
import { type Db, only } from '../db/database';
import { sessions } from '../db/schema/sessions';
import { tasks } from '../db/schema/tasks';
import { checkouts, repositories, workspaces } from '../db/schema/workspaces';
import type { Tx } from '../live/event-log';
import { projectStream } from '../live/stream';
import { refuseBeforeCommit, settingsForFork } from './pull-request-code';

export type WorkspaceRow = typeof workspaces.$inferSelect;
export type Checkout = Awaited<ReturnType<typeof listCheckouts>>[number];
export type MadeCheckout = Checkout & { gitDir: string; baseCommit: string };

/** Who asks for a workspace. The caller has checked the role. */
export interface WorkspaceRequest extends WorkspaceAddress {
  projectId: string;
  /** A person's name; null for an agent's start. */
  by: string | null;
  /** That person. Their token reaches the forge, and their name goes on the commits. */
  userId?: string;
  /** Given by an agent or a check that needs the set-up. Aborting it ends the wait, and a set-up that no other needs. */
  signal?: AbortSignal;
}

/** Each with its repository's settings, and all that a host needs to reach it. */
export async function listCheckouts(db: Db, ...workspaceIds: string[]) {
  const rows = await db
    .select({
      checkout: checkouts,
      repository: repositories,
      branch: workspaces.branch,
      sandboxed: workspaces.sandboxed,
      givenFolder: workspaces.folder,
      placement: workspaces.placement,
      fromPullRequest: workspaces.fromPullRequest,
    })
    .from(checkouts)
    .innerJoin(repositories, eq(repositories.id, checkouts.repositoryId))
    .innerJoin(workspaces, eq(workspaces.id, checkouts.workspaceId))
    .where(inArray(checkouts.workspaceId, workspaceIds))
    .orderBy(asc(checkouts.position));
  const repositoriesOf = new Map<string, string[]>();
  for (const { checkout, repository } of rows) {
    repositoriesOf.set(checkout.workspaceId, [...(repositoriesOf.get(checkout.workspaceId) ?? []), repository.path]);
  }
  return rows.map(
    ({
      checkout,
      repository: { id: _, projectId, path, ...settings },
      branch,
      sandboxed,
      givenFolder,
      placement,
      fromPullRequest,
    }) => {
      const holdsForkCode = fromPullRequest === 'fork';
      const workspace: WorkspaceRef = {
        id: checkout.workspaceId,
        projectId,
        folder: givenFolder ?? dirname(checkout.path),
        sandboxed: sandboxed || holdsForkCode,
        placement: placement ?? undefined,
        holdsForkCode,
        repositories: repositoriesOf.get(checkout.workspaceId) ?? [],
      };
      const narrowed = holdsForkCode && settingsForFork(settings);
      return { ...checkout, ...settings, ...narrowed, repository: path, branch, workspace, fromPullRequest };
    },
  );
}

/** Without checkouts, a task works in the folder that it was given, or else in an empty one of its own under `root`. */
export function workspaceRefOf(
  root: string,
  row: Pick<WorkspaceRow, 'id' | 'projectId' | 'sandboxed' | 'folder'>,
  own: Checkout[],
): WorkspaceRef {
  const { id, projectId, sandboxed } = row;
  return own[0]?.workspace ?? { id, projectId, sandboxed, folder: row.folder ?? join(root, id), repositories: [] };
}

/** The folder that holds a task's files: its checkout if it has one, otherwise the folder around them all. */
export function topFolderOf(all: { path: string }[]) {
  const { path } = only(all);
  return all.length === 1 ? path : dirname(path);
}

/** Where a task's agents and its own checks start, given the folder that holds its files. */
export const startFolderOf = (folder: string, all: Checkout[]) =>
  join(folder, (all.length === 1 && all[0]?.subfolder) || '');

/** Its folder may be gone since. */
export const wasMade = (checkout: Checkout): checkout is MadeCheckout =>
  checkout.gitDir !== null && checkout.baseCommit !== null;

/** It has a folder, as far as we know. */
export const isMade = (checkout: Checkout): checkout is MadeCheckout => wasMade(checkout) && !checkout.stowed;

/** Whether a checkout's folder was last found gone or replaced, or is being made anew. */
export async function hasLostCheckout(db: Db, workspaceId: string) {
  const { attempt: restoration, checkoutLost } = workspaces;
  const [row] = await db.select({ restoration, checkoutLost }).from(workspaces).where(eq(workspaces.id, workspaceId));
  const isRecreating = row?.restoration?.operation === 'recreate_workspace' && row.restoration.status === 'pending';
  return isRecreating || row?.checkoutLost === true;
}

/** Whether folders that its set-up makes were deleted, and that has not run since. */
export async function hasFreedCheckout(db: Db, workspaceId: string) {
  return (await db.$count(checkouts, and(eq(checkouts.workspaceId, workspaceId), eq(checkouts.setup, 'freed')))) > 0;
}

export async function updateCheckout(db: Db, checkout: Checkout, fields: Partial<typeof checkouts.$inferSelect>) {
  const { workspaceId, repositoryId } = checkout;
  await db
    .update(checkouts)
    .set(fields)
    .where(and(eq(checkouts.workspaceId, workspaceId), eq(checkouts.repositoryId, repositoryId)));
  Object.assign(checkout, fields);
}

export function workspaceView(row: Omit<WorkspaceRow, 'setupLog'>, own: Checkout[]): Workspace {
  const { id, revision, status, attempt, keptBecause, sandboxed, placement } = row;
  const branches = own
    .filter(({ baseCommit }) => baseCommit)
    .map(({ name, lastState }) => ({ name, branch: lastState ? lastState.branch : row.branch }));
  return {
    id,
    revision,
    status,
    attempt,
    keptBecause,
    sandboxed,
    placement,
    paths: own.filter(isMade).map(({ path }) => path),
    branch: branches.find(({ branch }) => branch)?.branch ?? null,
    detached: branches.filter(({ branch }) => !branch).map(({ name }) => name),
    notes: own.flatMap(({ notes }) => notes),
    setupFailed: own.some(({ setup }) => setup === 'failed' || setup === 'stopped'),
  };
}

/** Writes and publishes, if the workspace is still in that generation. Returns the new row, or undefined if not. */
export async function updateWorkspace(
  tx: Tx,
  { id, generation }: Pick<WorkspaceRow, 'id' | 'generation'>,
  fields: Partial<WorkspaceRow>,
) {
  const [row] = await tx.db
    .update(workspaces)
    .set({ ...fields, revision: sql`${workspaces.revision} + 1` })
    .where(and(eq(workspaces.id, id), eq(workspaces.generation, generation)))
    .returning();
  if (row)
    tx.emit(projectStream(row.projectId), {
      type: 'workspace.put',
      workspace: workspaceView(row, await listCheckouts(tx.db, id)),
    });
  return row;
}

/** For a change to its checkouts alone. */
export async function publishWorkspace(tx: Tx, id: string) {
  const workspace = await lockWorkspace(tx, id);
  if (workspace) await updateWorkspace(tx, workspace, {});
}

/** Take it after the task's lock, never before. */
export async function lockWorkspace(tx: Tx, id: string): Promise<WorkspaceRow | undefined> {
  return (await tx.db.select().from(workspaces).where(eq(workspaces.id, id)).for('no key update'))[0];
}

export async function findWorkspace(db: Db, { projectId, taskId }: Pick<WorkspaceRequest, 'projectId' | 'taskId'>) {
  const { archived, observed, title, race, entrantOfId } = tasks;
  const [found] = await db
    .select({ workspace: workspaces, task: { archived, observed, title, race, entrantOfId } })
    .from(tasks)
    .innerJoin(workspaces, eq(workspaces.id, tasks.workspaceId))
    .where(and(eq(tasks.id, taskId), eq(tasks.projectId, projectId)));
  if (!found) throw noSuchTask(taskId);
  return found;
}

/** The one admission rule. Every way into a workspace passes it first, even when the runtime is already there. */
export async function admit(db: Db, request: WorkspaceRequest) {
  const { taskId, sessionId } = request;
  const { workspace, task } = await findWorkspace(db, request);
  if (sessionId && (await db.$count(sessions, and(eq(sessions.id, sessionId), eq(sessions.taskId, taskId)))) === 0) {
    throw noSuchSession(taskId, sessionId);
  }
  if (task.observed) throw onlyObserved();
  if (task.archived)
    throw new AppError('precondition', phrase`This task is archived. Unarchive it to open its workspace.`);
  refuseUndecidedRace(task);
  if (workspace.cleaningUp)
    throw new AppError('conflict', phrase`The workspace is still being archived. Try again in a moment.`);
  const own = await listCheckouts(db, workspace.id);
  refuseBeforeCommit(workspace, own);
  return { workspace, title: task.title, checkouts: own };
}

/** Where the work was last seen to leave the base. */
export const knownFork = ({ forkCommit, baseCommit }: MadeCheckout) => forkCommit ?? baseCommit;

export function checkoutOf<Found extends Checkout>(all: Found[], repositoryId: string) {
  const checkout = all.find((candidate) => candidate.repositoryId === repositoryId);
  if (!checkout) throw new AppError('not_found', phrase`That repository is not part of this task.`);
  return checkout;
}

export async function refuseWhileAgentWorks(db: Db, workspaceId: string) {
  const [working] = await db
    .select({ name: sessions.agentName })
    .from(sessions)
    .innerJoin(tasks, eq(tasks.id, sessions.taskId))
    .where(and(eq(tasks.workspaceId, workspaceId), eq(sessions.state, 'running')));
  if (working)
    throw new AppError(
      'conflict',
      phrase`${working.name} is working in this workspace. Wait for its turn to end, or stop it.`,
    );
  if ((await db.$count(tasks, and(eq(tasks.workspaceId, workspaceId), eq(tasks.runsAttempt, true)))) > 0)
    throw new AppError('conflict', phrase`An attempt is running on this workspace’s task. Wait for it, or cancel it.`);
}
