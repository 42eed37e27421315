import { and, eq, isNotNull } from 'drizzle-orm';
import type { Db } from '../db/database';
import { sessions } from '../db/schema/sessions';
import { tasks } from '../db/schema/tasks';
import { readSandboxSettings } from '../sandbox/sandbox-state';
import { type Checkout, isMade, type WorkspaceRow } from './workspace-row';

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
