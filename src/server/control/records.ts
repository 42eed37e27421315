import type { Person } from '@/domain/access';
import type { ControlAction } from '@/domain/control';
import { AppError } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import { controlRecords } from '../db/schema/control';
import type { Tx } from '../live/event-log';

/** Who asked for a change. Without one, Taskproof made it by itself. */
export interface Author {
  person: Person;
  requestKey?: string;
}

export async function appendRecord(
  tx: Tx,
  subject: (typeof controlRecords.$inferInsert)['subject'],
  { projectId, id: subjectId, revision }: { projectId: string; id: string; revision: number },
  action: ControlAction,
  author?: Author,
) {
  await tx.db.insert(controlRecords).values({
    projectId,
    subject,
    subjectId,
    revision,
    action,
    createdAt: tx.now,
    by: author?.person.name,
    channel: author?.person.channel,
    requestKey: author?.requestKey,
  });
}

export function requireRevision({ id, revision }: { id: string; revision: number }, expected: number | undefined) {
  if (expected === undefined || expected === revision) return;
  throw new AppError('conflict', phrase`${id} is at revision ${revision}, not ${expected}. Look at it again first.`);
}
