import { and, eq } from 'drizzle-orm';
import type { Clock } from '@/common/clock';
import { type Actor, requireReader, requireRole } from '@/domain/access';
import { AppError } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import type { UploadInput } from '@/domain/session-input';
import { storeUpload } from '../attachments/uploads';
import type { Db } from '../db/database';
import { files, sessions } from '../db/schema/sessions';
import { type Chat, findSession } from './chat';

/** Line breaks, and the marks that reverse text, with which "gnp.exe" can be shown as "exe.png". */
const MISLEADING = /[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu;

export async function uploadFile(
  { db, clock }: { db: Db; clock: Clock },
  actor: Actor,
  { taskId, sessionId, name, requestKey }: UploadInput,
  content: Buffer,
) {
  requireRole(actor, 'member');
  const { projectId } = actor;
  // It fails for a task or a session that the project does not have.
  if (taskId) await findSession(db, projectId, { taskId, sessionId });
  return storeUpload(db, clock.now(), {
    projectId,
    taskId: taskId ?? null,
    name: name.replace(MISLEADING, '_'),
    content,
    requestKey,
  });
}

export async function storeToolOutput({ tx, session }: Chat, id: string, text: string) {
  const content = Buffer.from(text);
  const row = {
    id,
    projectId: session.projectId,
    sessionId: session.id,
    name: 'output.txt',
    mediaType: 'text/plain; charset=utf-8',
  };
  await tx.db.delete(files).where(eq(files.id, id));
  await tx.db.insert(files).values({ ...row, content });
}

export async function readFile(db: Db, actor: Actor, id: string) {
  const [found] = await db
    .select({ file: files, taskOfSession: sessions.taskId })
    .from(files)
    .leftJoin(sessions, eq(sessions.id, files.sessionId))
    .where(and(eq(files.projectId, actor.projectId), eq(files.id, id)));
  if (!found) throw new AppError('not_found', phrase`There is no file ${id}.`);
  const taskId = found.file.taskId ?? found.taskOfSession;
  if (taskId) requireReader(actor, taskId);
  else requireRole(actor, 'member');
  return found.file;
}
