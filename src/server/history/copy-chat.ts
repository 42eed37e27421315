import { and, asc, between, eq } from 'drizzle-orm';
import { newId } from '@/common/id';
import type { Person } from '@/domain/access';
import type { AgentKind } from '@/domain/agent';
import { STORED_IMAGE_ADDRESS, storedImageAddress } from '@/domain/file-reference';
import type { ChatOrigin } from '@/domain/history';
import { type Attachment, closed, type MessageDraft } from '@/domain/message';
import type { Opening } from '@/domain/opening';
import { listAgentRows } from '../agents/agents';
import { files, messages } from '../db/schema/sessions';
import type { Tx } from '../live/event-log';
import { type Chat, createChat, type SessionRow, updateSession } from '../sessions/chat';
import { enqueue } from '../sessions/queue';
import { type Notice, putNotice } from '../sessions/transcript';
import { type TaskRow, updateTask } from '../tasks/task-row';
import { type BranchPoint, findLastNotice, findLastRequest } from './branch-point';

/** Bounds what is in memory at once. */
const MESSAGES_IN_A_BATCH = 100;

/**
 * Offering `session/fork` is not enough: OpenCode does, and its fork goes on working in the original's folder. Nothing in
 * the protocol shows that, so only the agents that were seen to move are asked.
 */
const FORKS_INTO_NEW_FOLDER: AgentKind[] = ['claude', 'codex'];

interface CopyEnding {
  /** Says what happened at the end of the copy. */
  notice: Notice;
  /** What the agent must know that the copy does not say. */
  briefing: string | null;
  /** For a new task: what came with the original's description. */
  opening?: Opening | null;
  person: Person;
  text: string;
}

/** A new chat with the same agent and settings, the original's messages up to that point, and the next one queued. */
export async function copyChat(tx: Tx, task: TaskRow, original: SessionRow, point: BranchPoint, sequel: CopyEnding) {
  const { agentId, agentName, variant, model, mode, options, planMode, planFirst } = original;
  const { lastPosition } = point;
  const chat = await createChat(tx, task, { agentId, agentName, variant, model, mode });
  // A stored file goes when its task is deleted, so another task needs its own.
  const ownFile = task.id === original.taskId ? async (id: string) => id : fileCopier(chat);
  await copyMessages(chat, original, lastPosition, ownFile);
  if (sequel.opening) {
    const attachments = await withOwnFiles(sequel.opening.attachments, ownFile);
    await updateTask(tx, task, { opening: { ...sequel.opening, planFirst: false, attachments } });
  }

  const lastOf = (code: Notice['code']) => findLastNotice(tx.db, original.id, lastPosition, code);
  const contextStart = (await lastOf('context_reset'))?.position ?? 0;
  const turnPosition = (await findLastRequest(tx.db, original.id, lastPosition))?.position ?? 0;
  const conversation = await conversationToFork(tx, original, point);
  const owesContext = turnPosition > contextStart && !conversation;
  // A briefing went out with the very message that is left behind. Release 0.1.0 kept only a handoff's, as a notice.
  const handoff = await lastOf('took_over');
  const handoffBriefing =
    handoff && handoff.position > turnPosition && `The agent before you ended with:\n${handoff.text}`;
  await updateSession(chat, {
    origin: { sessionId: original.id, lastPosition, conversation },
    briefing:
      [(point.side === 'before' && point.request.body.briefing) || handoffBriefing, sequel.briefing]
        .filter(Boolean)
        .join('\n\n') || null,
    options,
    planMode,
    // An edited message asks for a plan if it did before, even if that plan has been approved since.
    planFirst: point.side === 'before' ? point.request.body.planFirst === true : planFirst,
    lastPosition,
    turnPosition,
    contextStart,
    owesContext,
  });
  await putNotice(chat, sequel.notice);
  // What a continued session said in a terminal is in no transcript, so the agent no longer has that either.
  if (owesContext || (!conversation && (await lastOf('continued_here'))))
    await putNotice(chat, { code: 'history_rebuilt' });

  const { person, text } = sequel;
  const attachments = await withOwnFiles(point.side === 'before' ? point.request.body.attachments : [], ownFile);
  await enqueue(chat, { text, author: person.name, authorId: person.userId, attachments });
  tx.raise('person_acted', { person, taskId: task.id, action: 'wrote', subject: text });
  return chat;
}

/** `session/fork` takes all of a conversation, so it serves only a copy of all of one. */
async function conversationToFork(
  tx: Tx,
  original: SessionRow,
  { request, side }: BranchPoint,
): Promise<ChatOrigin['conversation']> {
  const agent = (await listAgentRows(tx.db, original.projectId)).find(({ id }) => id === original.agentId);
  if (!agent || !FORKS_INTO_NEW_FOLDER.includes(agent.kind)) return null;
  const { providerSessionId, turnPosition, contextStart, owesContext } = original;
  const isWhole = side === 'after' && request.position === turnPosition && turnPosition > contextStart;
  return isWhole && providerSessionId && !owesContext ? { providerSessionId, turnPosition } : null;
}

/** Gives the id under which the new chat has a stored file. */
type OwnFile = (id: string) => Promise<string>;

function fileCopier({ tx, session }: Chat): OwnFile {
  const copies = new Map<string, string>();
  return async (id) => {
    const known = copies.get(id);
    if (known) return known;
    const [file] = await tx.db
      .select()
      .from(files)
      .where(and(eq(files.projectId, session.projectId), eq(files.id, id)));
    if (!file) return id;
    const copyId = newId('file');
    await tx.db.insert(files).values({ ...file, id: copyId, sessionId: session.id, taskId: session.taskId });
    copies.set(id, copyId);
    return copyId;
  };
}

async function withOwnFiles(attachments: Attachment[], ownFile: OwnFile) {
  const own: Attachment[] = [];
  for (const attachment of attachments) own.push({ ...attachment, id: await ownFile(attachment.id) });
  return own;
}

async function copyContent({ text, body }: MessageDraft, ownFile: OwnFile): Promise<Omit<MessageDraft, 'id'>> {
  if (body.kind === 'user') {
    return { text, body: { ...body, attachments: await withOwnFiles(body.attachments, ownFile) } };
  }
  if ('detail' in body && body.detail.overflow) {
    const overflow = { ...body.detail.overflow, fileId: await ownFile(body.detail.overflow.fileId) };
    return { text, body: { ...body, detail: { ...body.detail, overflow } } };
  }
  if (body.kind !== 'agent') return { text, body };
  let reply = text;
  for (const [address, id = ''] of text.matchAll(new RegExp(STORED_IMAGE_ADDRESS, 'g'))) {
    reply = reply.replace(address, storedImageAddress(await ownFile(id)));
  }
  return { text: reply, body };
}

/** Nobody follows the new chat yet, so its messages are stored without an event for each. */
async function copyMessages({ tx, session }: Chat, original: SessionRow, lastPosition: number, ownFile: OwnFile) {
  /** By the original's id: the copies of the calls that started a subagent. */
  const parents = new Map<string, string>();
  for (let first = 1; first <= lastPosition; first += MESSAGES_IN_A_BATCH) {
    const last = Math.min(first + MESSAGES_IN_A_BATCH - 1, lastPosition);
    const batch = await tx.db
      .select()
      .from(messages)
      .where(and(eq(messages.sessionId, original.id), between(messages.position, first, last)))
      .orderBy(asc(messages.position));
    const copies: (typeof messages.$inferInsert)[] = [];
    for (const message of batch) {
      const { projectId, position, createdAt } = message;
      const { text, body } = await copyContent(message, ownFile);
      const id = newId('message');
      if (body.kind === 'tool' && body.isParent) parents.set(message.id, id);
      if (body.kind === 'tool' && body.parentId) body.parentId = parents.get(body.parentId);
      copies.push({ id, projectId, sessionId: session.id, position, text, body: closed(body), createdAt });
    }
    await tx.db.insert(messages).values(copies);
  }
}
