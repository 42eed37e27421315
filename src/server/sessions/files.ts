import { and, eq, inArray } from 'drizzle-orm';
import { newId } from '@/common/id';
import { type Actor, requireReader, requireRole } from '@/domain/access';
import { AppError } from '@/domain/error';
import { limits, megabytes } from '@/domain/limits';
import { type Attachment, imageTypes } from '@/domain/message';
import type { ChatAddress } from '@/domain/session-input';
import type { Db } from '../db/database';
import { files, sessions } from '../db/schema/sessions';
import { type Chat, requireSession } from './chat';

export async function attachImage(db: Db, actor: Actor, address: ChatAddress, image: File): Promise<Attachment> {
  requireRole(actor, 'member');
  const { name, type: mediaType, size } = image;
  if (!imageTypes.includes(mediaType) || size === 0) {
    throw new AppError('validation', `${name} is not a PNG, JPEG, GIF or WebP image. Mention other files with @.`);
  }
  if (size > limits.attachmentBytes) {
    throw new AppError(
      'validation',
      `${name} is larger than the attachment limit of ${megabytes(limits.attachmentBytes)}.`,
    );
  }
  const { id: sessionId, projectId } = await requireSession(db, actor.projectId, address);
  const id = newId('file');
  await db
    .insert(files)
    .values({ id, projectId, sessionId, name, mediaType, content: Buffer.from(await image.arrayBuffer()) });
  return { id, name };
}

export async function findAttachments({ tx, session }: Chat, ids: string[]): Promise<Attachment[]> {
  if (ids.length === 0) return [];
  if (session.controls?.images === false)
    throw new AppError('precondition', `${session.agentName} does not take images. Remove them.`);
  const found = await tx.db
    .select({ id: files.id, name: files.name })
    .from(files)
    .where(and(eq(files.sessionId, session.id), inArray(files.id, ids), inArray(files.mediaType, imageTypes)));
  return ids.map((id) => {
    const attachment = found.find((file) => file.id === id);
    if (!attachment) throw new AppError('not_found', `This chat has no attachment ${id}. Attach it again.`);
    return attachment;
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
    .select({ file: files, taskId: sessions.taskId })
    .from(files)
    .innerJoin(sessions, eq(sessions.id, files.sessionId))
    .where(and(eq(files.projectId, actor.projectId), eq(files.id, id)));
  if (!found) throw new AppError('not_found', `There is no file ${id}.`);
  requireReader(actor, found.taskId);
  return found.file;
}
