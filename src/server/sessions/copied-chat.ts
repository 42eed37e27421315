// What the first start of an edited or forked chat's agent has to do.

import { and, eq, ne } from 'drizzle-orm';
import { AppError } from '@/domain/error';
import type { ForkSource } from '@/domain/history';
import { phrase } from '@/domain/phrase';
import { isActive } from '@/domain/task';
import type { Db } from '../db/database';
import { sessions } from '../db/schema/sessions';
import { snapshots as snapshotRows } from '../db/schema/workspaces';
import type { EventLog } from '../live/event-log';
import { requestProof } from '../tasks/gate';
import { tryLockTask } from '../tasks/task-row';
import { announceRestore, type Snapshots } from '../workspaces/snapshots';
import { refuseWhileAgentWorks } from '../workspaces/workspace-row';
import type { Workspaces } from '../workspaces/workspaces';
import type { SessionRow } from './chat';

/** The files have gone back to where the chat goes on from. */
export function settleRewind(log: EventLog, { id, taskId }: Pick<SessionRow, 'id' | 'taskId'>) {
  return log.commit(async (tx) => {
    const task = await tryLockTask(tx, taskId);
    if (!task) return;
    await tx.db.update(sessions).set({ rewindDue: null }).where(eq(sessions.id, id));
    await announceRestore(tx, taskId, task.workspaceId);
    // A completed task's verdict says whether these are still the files that it was completed with.
    if (!isActive(task.state) && !task.archived) await requestProof(tx, task);
  });
}

/**
 * An edit commits its chat first, and then takes the files back. This waits for that, or does it in its place if a
 * crash or a failure came between, so that the agent never starts on the files that were replaced.
 */
export async function finishRewind(
  { log, workspaces, snapshots }: { log: EventLog; workspaces: Workspaces; snapshots: Snapshots },
  session: SessionRow,
  signal: AbortSignal,
) {
  if (!session.rewindDue) return;
  const { id: sessionId, projectId, taskId } = session;
  await workspaces.exclusively({ projectId, taskId, sessionId, by: null, signal }, async (workspace) => {
    const [due] = await log.db
      .select({ snapshotId: sessions.rewindDue, snapshot: snapshotRows })
      .from(sessions)
      .leftJoin(snapshotRows, eq(snapshotRows.id, sessions.rewindDue))
      .where(eq(sessions.id, sessionId));
    if (!due?.snapshotId) return;
    if (!due.snapshot) {
      throw new AppError(
        'precondition',
        phrase`The snapshot that the files were to go back to is gone. Start a new agent.`,
      );
    }
    await refuseWhileAgentWorks(log.db, workspace.id);
    const rewind = await snapshots.prepareRewind(workspace, due.snapshot, 'before');
    await rewind.apply();
    await settleRewind(log, session);
  });
}

/** The conversation that the agent is asked to fork, for a chat that has none of its own yet. */
export function forkSourceOf(db: Db, { origin, providerSessionId: own }: SessionRow): ForkSource | null {
  if (own !== null || !origin?.conversation) return null;
  const { providerSessionId, turnPosition } = origin.conversation;
  const isAsCopied = and(
    eq(sessions.id, origin.sessionId),
    eq(sessions.providerSessionId, providerSessionId),
    eq(sessions.turnPosition, turnPosition),
    ne(sessions.state, 'running'),
  );
  return { sessionId: providerSessionId, isUnchanged: async () => (await db.$count(sessions, isAsCopied)) > 0 };
}
