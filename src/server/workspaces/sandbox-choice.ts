import { and, eq, isNotNull } from 'drizzle-orm';
import type { Db } from '../db/database';
import { sessions } from '../db/schema/sessions';
import { tasks } from '../db/schema/tasks';
import type { Tx } from '../live/event-log';
import { readSandboxSettings } from '../sandbox/sandbox-state';
import {
  type Checkout,
  isMade,
  listCheckouts,
  lockWorkspace,
  updateWorkspace,
  type WorkspaceRow,
} from './workspace-row';

/**
 * Whether a workspace without a sandbox gets one now: its project has the sandbox on, and nothing of it is there yet.
 * So does one that comes back from an archive.
 */
export async function isDueForSandbox(db: Db, workspace: WorkspaceRow, checkouts: Checkout[]) {
  if (workspace.sandboxed || checkouts.some(isMade)) return false;
  if (!(await readSandboxSettings(db, workspace.projectId)).isOn) return false;
  if (checkouts.length > 0) return true;
  // A plain folder is not made anew, and its agents' conversations lie where a sandbox could not read them.
  const [started] = await db
    .select({ id: sessions.id })
    .from(sessions)
    .innerJoin(tasks, eq(tasks.id, sessions.taskId))
    .where(and(eq(tasks.workspaceId, workspace.id), isNotNull(sessions.providerSessionId)))
    .limit(1);
  return !started;
}

/** Gives a workspace without checkouts the sandbox, if its project has that on. Returns whether it has one now. */
export async function sandboxPlainWorkspace(tx: Tx, id: string) {
  const workspace = await lockWorkspace(tx, id);
  if (!workspace || workspace.sandboxed) return workspace !== undefined;
  if ((await listCheckouts(tx.db, id)).length > 0) return false;
  const { isOn } = await readSandboxSettings(tx.db, workspace.projectId);
  if (isOn) await updateWorkspace(tx, workspace, { sandboxed: true });
  return isOn;
}
