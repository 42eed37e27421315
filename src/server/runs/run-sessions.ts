import { relative } from 'node:path';
import { eq } from 'drizzle-orm';
import { AppError, agentIsDisabled } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import type { RunRole } from '@/domain/session';
import { findAgent } from '../agents/agents';
import type { Db } from '../db/database';
import { sessions } from '../db/schema/sessions';
import { type Chat, createChat, updateSession } from '../sessions/chat';
import { plainProfile } from '../sessions/profile';
import { dropPrompt } from '../sessions/queue';
import { interrupt } from '../sessions/turns';
import { requestProof } from '../tasks/gate';
import type { LockedRun } from './run-row';

/** Asked again before every turn: an agent can be disabled or removed while a task waits for its slot. */
export async function authoriseExecutor(db: Db, projectId: string, id: string) {
  const { enabled, name } = await findAgent(db, { projectId, id });
  if (!enabled) throw agentIsDisabled(name);
}

/** An ordinary session, on the run's task, that the run alone sends to until it is closed. */
export async function openRunChat(
  { tx, run, workTask, schedule: { workspace, source } }: LockedRun,
  agentId: string,
  role: Pick<RunRole, 'nodeId' | 'readable'>,
) {
  if (!workTask) throw new AppError('precondition', phrase`The task that held this run’s workspace was deleted.`);
  await authoriseExecutor(tx.db, run.projectId, agentId);
  const subfolder = source ? relative(source.root, workspace) : '';
  const profile = await plainProfile(tx.db, run.projectId, agentId);
  return createChat(tx, workTask, { ...profile, seat: { ...role, runId: run.id, subfolder, isOpen: true } });
}

export async function runChat({ tx, workTask }: Pick<LockedRun, 'tx' | 'workTask'>, sessionId: string | null) {
  const [session] = sessionId ? await tx.db.select().from(sessions).where(eq(sessions.id, sessionId)) : [];
  return session && workTask && ({ tx, task: workTask, session } satisfies Chat);
}

/** From here on it is a completed chat like any other. A prompt that never went out must not go out on Resume. */
export async function closeRunChat(chat: Chat | undefined) {
  const seat = chat?.session.seat;
  if (!chat || !seat?.isOpen) return;
  await updateSession(chat, { seat: { ...seat, isOpen: false } });
  await dropPrompt(chat);
  await interrupt(chat, 'end');
  // The gate waits for a coordinator that is still saying its last words.
  if (chat.task.pendingMove?.reason === 'checks') await requestProof(chat.tx, chat.task);
}
