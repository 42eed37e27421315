import { homedir, tmpdir } from 'node:os';
import { dirname } from 'node:path';
import { and, desc, eq, sql } from 'drizzle-orm';
import { branchOfRef } from '@/domain/git-state';
import type { PermissionRecord, ReceiptRepository } from '@/domain/receipt';
import type { Trees } from '@/host/host';
import type { Db } from '../db/database';
import { messages, sessions } from '../db/schema/sessions';
import { type Checkout, findWorkspace, listCheckouts } from '../workspaces/workspace-row';
import type { TreeState } from './tree-state';

/** Where the work stands in a checkout: as just read, or without `files` as last recorded. */
export async function readRepository(trees: Trees, checkout: Checkout, files: TreeState | null) {
  const { name, branch, baseRef, baseCommit, forkCommit, lastState, repositoryId } = checkout;
  const part = files?.parts.find((each) => each.checkout?.repositoryId === repositoryId);
  const state = part ?? lastState;
  const uncommitted =
    state?.head &&
    (await trees.changedFiles(trees.storeOf(checkout), { from: state.head, to: state.tree }).catch(() => null));
  return {
    name,
    branch: lastState ? lastState.branch : branch,
    base: branchOfRef(baseRef),
    base_commit: part?.base ?? forkCommit ?? baseCommit,
    commit: state?.head ?? null,
    uncommitted: uncommitted ? uncommitted.length > 0 : null,
  } satisfies ReceiptRepository;
}

/** The newest answers to the permission requests in a task's chats. */
export async function readPermissions(db: Db, taskId: string, limit: number) {
  const answer = sql`${messages.body}->'answer'`;
  const rows = await db
    .select({
      request: messages.text,
      answer: sql<PermissionRecord['answer']>`${answer}->'option'->>'kind'`,
      by: sql<string>`${answer}->>'by'`,
      total: sql`count(*) over ()`.mapWith(Number),
    })
    .from(messages)
    .innerJoin(sessions, eq(sessions.id, messages.sessionId))
    .where(and(eq(sessions.taskId, taskId), sql`${answer}->'option' is not null`))
    .orderBy(desc(messages.createdAt), desc(messages.position))
    .limit(limit);
  return { permissions: rows.map(({ total: _, ...record }) => record), permissions_total: rows[0]?.total ?? 0 };
}

/** The folders of this machine that a check or an agent may name, each with what an exported receipt says instead. */
export async function foldersToHide(db: Db, dataFolder: string, task: { projectId: string; taskId: string }) {
  const { workspace } = await findWorkspace(db, task);
  const folders = new Map([
    [dirname(process.execPath), '…'],
    [tmpdir(), '…'],
    [homedir(), '~'],
    [dataFolder, '…'],
  ]);
  if (workspace.placement) folders.set(workspace.placement.folder, '…');
  if (workspace.folder) folders.set(workspace.folder, '.');
  const checkouts = await listCheckouts(db, workspace.id);
  for (const { path, repository, name } of checkouts) {
    folders.set(repository, name).set(path, checkouts.length === 1 ? '.' : name);
  }
  return folders;
}
