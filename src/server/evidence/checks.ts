import { posix } from 'node:path';
import { asc, eq, inArray, or, type SQL } from 'drizzle-orm';
import { newId } from '@/common/id';
import { type Check, type CheckSpec, hasHiddenTests } from '@/domain/check';
import { AppError } from '@/domain/error';
import { limits } from '@/domain/limits';
import { phrase } from '@/domain/phrase';
import type { Db } from '../db/database';
import { checks } from '../db/schema/proof';
import { checkouts } from '../db/schema/workspaces';

export type CheckOwner = { taskId: string } | { repositoryId: string };

export const ownedBy = (owner: CheckOwner) =>
  'taskId' in owner ? eq(checks.taskId, owner.taskId) : eq(checks.repositoryId, owner.repositoryId);

export async function readChecks(db: Db, where: SQL | undefined): Promise<Check[]> {
  const { id, repositoryId, spec } = checks;
  const rows = await db.select({ id, repositoryId, spec }).from(checks).where(where).orderBy(asc(checks.ordinal));
  return rows.map(({ spec: fields, ...owned }) => ({ ...fields, ...owned }));
}

/** An entrant has no checks of its own, so that all of a race are held to the same. */
export const checkOwnerOf = (task: { id: string; entrantOfId: string | null }) => ({
  taskId: task.entrantOfId ?? task.id,
});

/** A task's own checks, and those of its repositories. */
export function listChecks(db: Db, task: { id: string; entrantOfId: string | null; workspaceId: string }) {
  const repositoryIds = db
    .select({ id: checkouts.repositoryId })
    .from(checkouts)
    .where(eq(checkouts.workspaceId, task.workspaceId));
  return readChecks(db, or(ownedBy(checkOwnerOf(task)), inArray(checks.repositoryId, repositoryIds)));
}

/** By path, in base64. Null for a check without hidden tests. */
export async function readHiddenFiles(db: Db, check: CheckSpec & { id: string }) {
  if (!hasHiddenTests(check)) return null;
  const [row] = await db.select({ files: checks.hiddenFiles }).from(checks).where(eq(checks.id, check.id));
  // The check was removed meanwhile, so its result will count for nothing.
  return row?.files ?? {};
}

/** An owner's checks with the content of their hidden files, to give to another. */
export async function copyChecks(db: Db, owner: CheckOwner): Promise<CheckSpec[]> {
  const rows = await db.select().from(checks).where(ownedBy(owner)).orderBy(asc(checks.ordinal));
  return rows.map(({ spec, hiddenFiles }) => {
    const hidden = Object.entries(hiddenFiles ?? {}).map(([path, content]) => ({ path, content }));
    return spec.kind === 'command' && hidden.length > 0 ? { ...spec, hidden } : spec;
  });
}

/** Takes the hidden files' content out of a spec. One that gives none keeps that of `earlier`. */
function splitHidden(spec: CheckSpec, earlier: Record<string, string> | null) {
  if (spec.kind !== 'command' || !spec.hidden?.length) return { spec, hiddenFiles: null };
  const files = new Map<string, string>();
  for (const { path: typed, content: given } of spec.hidden) {
    const path = posix.normalize(typed);
    const content = given ?? new Map(Object.entries(earlier ?? {})).get(path);
    if (path === '.' || path.endsWith('/'))
      throw new AppError('validation', phrase`The hidden path ${typed} names no file.`);
    if (content === undefined)
      throw new AppError('validation', phrase`The hidden file ${path} has no content. Give it again.`);
    if (files.has(path)) throw new AppError('validation', phrase`Two hidden files have the path ${path}.`);
    files.set(path, content);
  }
  return {
    spec: { ...spec, hidden: [...files.keys()].map((path) => ({ path })) },
    hiddenFiles: Object.fromEntries(files),
  };
}

export async function addCheck(
  db: Db,
  projectId: string,
  owner: CheckOwner,
  spec: CheckSpec,
  earlierHiddenFiles: Record<string, string> | null = null,
) {
  if ((await db.$count(checks, ownedBy(owner))) >= limits.checks) {
    throw new AppError('validation', phrase`A task or a repository has at most ${limits.checks} checks of its own.`);
  }
  const id = newId('check');
  await db.insert(checks).values({ ...owner, id, projectId, ...splitHidden(spec, earlierHiddenFiles) });
  return id;
}
