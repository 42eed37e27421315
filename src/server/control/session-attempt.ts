import { isDeepStrictEqual } from 'node:util';
import { and, eq, sql } from 'drizzle-orm';
import type { AttemptEnding } from '@/domain/attempt-lifecycle';
import { type Budget, overspent, type Spent } from '@/domain/budget';
import { isShortfall } from '@/domain/turn-ending';
import { totalTokens } from '@/domain/usage';
import { findAgent } from '../agents/agents';
import { builtInOf } from '../agents/catalogue';
import { contractAttempts } from '../db/schema/control';
import { launches, messages } from '../db/schema/sessions';
import type { Tx } from '../live/event-log';
import { type Chat, createChat, updateSession } from '../sessions/chat';
import { plainProfile } from '../sessions/profile';
import { enqueue, isNextBeingEdited } from '../sessions/queue';
import { hasOpenQuestion } from '../sessions/step-triggers';
import { noticeSinceTurnBegan } from '../sessions/transcript';
import { wake } from '../sessions/turns';
import { type LockedAttempt, tryLockAttempt, updateAttempt } from './attempt-row';
import { chatOf, endAttempt, exhaust } from './endings';

const READ_ONLY_BRIEFING = 'This work is read-only. Change no file: requests to write are refused.';

/** An ACP attempt is an ordinary session. It is not the task's primary one, so its turns move nothing. */
export async function startSession(locked: LockedAttempt, launcher: string) {
  const { tx, task, attempt } = locked;
  const { terms, frozen } = attempt;
  const readOnly = terms.mode === 'read_only';
  const { kind } = await findAgent(tx.db, { projectId: task.projectId, id: terms.agentId });
  const chat = await createChat(tx, task, await plainProfile(tx.db, task.projectId, terms.agentId));
  await updateSession(chat, {
    bounds: { readOnly, agentRevision: frozen.agent.revision, folder: frozen.root },
    // In any other mode it would write without asking.
    ...(readOnly && { mode: builtInOf(kind)?.askingMode ?? null, briefing: READ_ONLY_BRIEFING }),
  });
  await enqueue(chat, { text: terms.objective, author: launcher, attachments: [] });
  await wake(chat);
  await updateAttempt(locked, { sessionId: chat.session.id, generation: chat.session.generation });
}

/** Runs in each change of a session, so a turn past the budget is stopped before the agent is prompted. */
export async function followSession({ sessionId }: { sessionId: string }, tx: Tx) {
  const { id, taskId, stage } = contractAttempts;
  const [running] = await tx.db
    .select({ id, taskId })
    .from(contractAttempts)
    .where(and(eq(contractAttempts.sessionId, sessionId), eq(stage, 'running')));
  const locked = running && (await tryLockAttempt(tx, running));
  const chat = locked && (await chatOf(locked));
  if (!locked || !chat) return;

  const { budget } = locked.attempt.terms;
  const spent = await measure(chat, budget);
  const exhausted = overspent(budget, spent);
  // The turn that is one too many never happens.
  if (exhausted === 'turns') spent.turns = budget.turns;
  if (!isDeepStrictEqual(spent, locked.attempt.spent)) await updateAttempt(locked, { spent });
  if (exhausted) return void (await exhaust(locked, exhausted));
  const ending = await endingOf(chat, locked.attempt.generation ?? 0);
  if (ending) await endAttempt(locked, ending);
}

async function measure({ tx, session }: Chat, budget: Budget): Promise<Spent> {
  const count = (kind: string) =>
    tx.db.$count(messages, and(eq(messages.sessionId, session.id), sql`${messages.body}->>'kind' = ${kind}`));
  const { tokens, cost } = session.usage ?? {};
  // Tokens are reported when a turn ends. Before that, what the context holds is the least that it has used.
  const locked = session.context?.used ?? 0;
  const isKnown = tokens || locked > (budget.tokens ?? Infinity);
  return {
    turns: await count('user'),
    toolCalls: await count('tool'),
    ...(isKnown && { tokens: Math.max(locked, tokens ? totalTokens(tokens) : 0) }),
    ...(cost?.currency.toUpperCase() === 'USD' && { costUsd: cost.amount }),
  };
}

/** Null while the agent works, or waits for an answer or an edit. */
async function endingOf(chat: Chat, generation: number): Promise<AttemptEnding | null> {
  const { tx, session } = chat;
  const isSameProcess = session.generation === generation;
  const isWaiting = async () => (await hasOpenQuestion(chat)) || (await isNextBeingEdited(chat));
  if (isSameProcess && (session.state !== 'waiting_for_input' || (await isWaiting()))) return null;
  const [launch] = await tx.db
    .select()
    .from(launches)
    .where(and(eq(launches.sessionId, session.id), eq(launches.generation, generation)));
  if (launch?.execution === 'cancelled') return 'cancelled';
  const code = await noticeSinceTurnBegan(tx.db, session);
  if (code === 'start_failed') return 'could_not_start';
  if (isShortfall(session.turnEnding)) return 'failed';
  if (isSameProcess) return 'succeeded';
  const hasDied = code === 'agent_exited' || code === 'runner_lost';
  const wasEndedByPerson = launch?.execution === 'finished' && !hasDied && session.state !== 'waiting_for_input';
  return wasEndedByPerson ? 'cancelled' : 'lost';
}
