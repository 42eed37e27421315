// What each person has seen of a workspace's changes: their viewed marks, and the look that later changes are shown against.
import { and, eq } from 'drizzle-orm';
import type { Clock } from '@/common/clock';
import { digest } from '@/common/secret';
import { changedMeanwhile } from '@/domain/changed-meanwhile';
import { LOOSE_FILES } from '@/domain/diff';
import type { MarkViewedInput } from '@/domain/workspace-input';
import type { Host, Look } from '@/host/host';
import type { Db } from '../db/database';
import { looks, viewedFiles } from '../db/schema/looks';
import { folderOf } from './file-browser';
import { checkoutOf, knownFork, type MadeCheckout } from './workspace-row';
import type { OpenWorkspace } from './workspaces';

interface Deps {
  db: Db;
  host: Host;
}

const ownedBy = (table: typeof looks | typeof viewedFiles, workspaceId: string, userId: string) =>
  and(eq(table.workspaceId, workspaceId), eq(table.userId, userId));

/** Someone who has not looked has seen only the base. So has someone whose look git has lost. */
export async function findLook({ db, host }: Deps, checkout: MadeCheckout, userId: string): Promise<Look> {
  const [look] = await db
    .select({ tree: looks.tree, forkCommit: looks.forkCommit })
    .from(looks)
    .where(and(ownedBy(looks, checkout.workspaceId, userId), eq(looks.repositoryId, checkout.repositoryId)));
  if (look && (await host.repositories.hasObjects(checkout.repository, [look.tree, look.forkCommit]))) return look;
  return { tree: knownFork(checkout), forkCommit: knownFork(checkout) };
}

async function storeLook({ db, host }: Deps, checkout: MadeCheckout, userId: string, look: Look & { wholeAt?: Date }) {
  const { projectId, workspaceId, repositoryId } = checkout;
  await host.checkouts.keepLook(checkout, userId, look.tree);
  await db
    .insert(looks)
    .values({ projectId, workspaceId, userId, repositoryId, ...look })
    .onConflictDoUpdate({ target: [looks.workspaceId, looks.userId, looks.repositoryId], set: look });
}

export async function listSeen(db: Db, workspaceId: string, userId: string) {
  const { repositoryId, path, version } = viewedFiles;
  const marks = await db
    .select({ repositoryId, path, version })
    .from(viewedFiles)
    .where(ownedBy(viewedFiles, workspaceId, userId));
  const own = await db
    .select({ wholeAt: looks.wholeAt })
    .from(looks)
    .where(ownedBy(looks, workspaceId, userId));
  return { marks, hasLooked: own.length > 0, wholeLookAt: own[0]?.wholeAt?.toISOString() ?? null };
}

/** The person has seen all the files as they are now. The caller has the workspace's turn. */
export async function recordLook(deps: Deps & { clock: Clock }, workspace: OpenWorkspace, userId: string) {
  for (const checkout of workspace.checkouts) {
    const { tree, base } = await deps.host.trees.read(checkout, 'quick');
    await storeLook(deps, checkout, userId, { tree, forkCommit: base, wholeAt: deps.clock.now() });
  }
}

/** Moves the person's look for this file alone, so that the others still show as new. The caller has the workspace's turn. */
export async function markViewed(deps: Deps, workspace: OpenWorkspace, userId: string, input: MarkViewedInput) {
  const { db, host } = deps;
  const { repositoryId, path, previousPath, version, isViewed } = input;
  const checkout = repositoryId === LOOSE_FILES ? null : checkoutOf(workspace.checkouts, repositoryId);
  // Before the version is compared, so that the tree holds nothing newer than what was shown.
  const current = checkout && isViewed ? await host.checkouts.readState(checkout) : null;
  if (isViewed && (await host.files.version(folderOf(workspace, repositoryId), path)) !== version) {
    throw changedMeanwhile(path);
  }
  if (checkout) {
    const look = await findLook(deps, checkout, userId);
    const paths = [path, previousPath ?? path];
    const tree = await host.trees.mix(
      host.trees.storeOf(checkout),
      look.tree,
      current?.tree ?? knownFork(checkout),
      paths,
    );
    await storeLook(deps, checkout, userId, { ...look, tree });
  }

  const { id: workspaceId, projectId } = workspace;
  const pathDigest = digest(path);
  const isThisMark = and(
    ownedBy(viewedFiles, workspaceId, userId),
    eq(viewedFiles.repositoryId, repositoryId),
    eq(viewedFiles.pathDigest, pathDigest),
  );
  await db.delete(viewedFiles).where(isThisMark);
  if (isViewed) {
    await db.insert(viewedFiles).values({ projectId, workspaceId, userId, repositoryId, pathDigest, path, version });
  }
}
