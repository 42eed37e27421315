import { and, asc, eq } from 'drizzle-orm';
import type { Mover } from '@/domain/access';
import { judge } from '@/domain/gate';
import type { Db } from '../db/database';
import { snapshots } from '../db/schema/workspaces';
import type { Tx } from '../live/event-log';
import { readSettings } from '../team/projects';
import type { TaskRow } from './task-row';

export async function askGate({ db }: Tx, task: TaskRow, by: Mover) {
  const { acceptsObservedChange } = await readSettings(db, task.projectId);
  return judge({
    byPerson: by.kind === 'person',
    acceptedChange: acceptsObservedChange && (await changedFiles(db, task)),
  });
}

/** Over all of its turns: a change that a later turn took back is none. */
async function changedFiles(db: Db, { id, workspaceId }: TaskRow) {
  const turns = await db
    .select({ trees: snapshots.trees })
    .from(snapshots)
    .where(and(eq(snapshots.workspaceId, workspaceId), eq(snapshots.taskId, id)))
    .orderBy(asc(snapshots.ordinal));
  return Object.entries(turns.at(-1)?.trees ?? {}).some(([repository, { after }]) => {
    return turns[0]?.trees[repository]?.before !== after;
  });
}
