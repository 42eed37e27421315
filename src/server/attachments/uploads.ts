import { createHash } from 'node:crypto';
import { and, eq, inArray, isNull, or, sql } from 'drizzle-orm';
import { newId } from '@/common/id';
import { AppError } from '@/domain/error';
import { limits, megabytes } from '@/domain/limits';
import type { Attachment } from '@/domain/message';
import { phrase } from '@/domain/phrase';
import type { Db } from '../db/database';
import { files, sessions } from '../db/schema/sessions';
import { identify } from './identify';

interface Upload {
  projectId: string;
  /** Null lets any one task of the project take it, as one that is not made yet must. */
  taskId: string | null;
  name: string;
  content: Buffer;
  /** With the same key, the same file gets the same id. A request that names it can then be retried too. */
  requestKey: string | undefined;
}

export async function storeUpload(db: Db, now: Date, { requestKey, ...upload }: Upload): Promise<Attachment> {
  const { projectId, taskId, name, content } = upload;
  if (content.length === 0) throw new AppError('validation', phrase`${name} is empty.`);
  if (content.length > limits.attachmentBytes) {
    const limit = megabytes(limits.attachmentBytes);
    throw new AppError('validation', phrase`${name} is larger than the attachment limit of ${limit}.`);
  }
  const hash = createHash('sha256').update(JSON.stringify([projectId, taskId, requestKey, name]));
  const id = requestKey ? `file_${hash.update(content).digest('hex').slice(0, 32)}` : newId('file');
  const { mediaType } = identify(name, content);
  await db
    .insert(files)
    .values({ ...upload, id, mediaType, unusedSince: now })
    .onConflictDoNothing();
  return { id, name, mediaType, bytes: content.length };
}

/** Gives uploads to a task, which keeps them until it is deleted. Another task's files are not found. */
export async function claimUploads(db: Db, task: { id: string; projectId: string }, ids: string[]) {
  if (ids.length === 0) return [];
  const isFree = and(isNull(files.taskId), isNull(files.sessionId));
  // Release 0.1.0 stored an attachment with its session.
  const ownSessions = db.select({ id: sessions.id }).from(sessions).where(eq(sessions.taskId, task.id));
  const isOwn = or(eq(files.taskId, task.id), inArray(files.sessionId, ownSessions));
  const claimed = await db
    .update(files)
    .set({ taskId: task.id, unusedSince: null })
    .where(and(eq(files.projectId, task.projectId), inArray(files.id, ids), or(isFree, isOwn)))
    .returning({
      id: files.id,
      name: files.name,
      mediaType: files.mediaType,
      bytes: sql`octet_length(${files.content})`.mapWith(Number),
    });
  return [...new Set(ids)].map((id): Attachment => {
    const attachment = claimed.find((file) => file.id === id);
    if (attachment) return attachment;
    throw new AppError(
      'not_found',
      phrase`There is no attachment ${id} for this task. A file that is not sent is kept for ${limits.unusedUploadDays} days. Remove it, and attach it again.`,
    );
  });
}
