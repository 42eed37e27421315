import { policyOf } from '@/domain/session-policy';
import { storable } from '@/domain/storable';
import { addTokens, type SessionUsage, type Tokens } from '@/domain/usage';
import { type Chat, markRaceDue, updateSession } from './chat';

export function noteSpending(chat: Chat) {
  const { tx, session } = chat;
  markRaceDue(chat);
  if (policyOf(session).hasBudget) tx.raise('session_spent', { sessionId: session.id });
}

export async function recordTokens(chat: Chat, turn: Tokens) {
  const { tokens, cost = null } = chat.session.usage ?? {};
  await updateSession(chat, { usage: { cost, tokens: tokens ? addTokens(tokens, turn) : turn } });
  noteSpending(chat);
}

/** The agent gives a running total. One that fell began again from nothing, as after some agents' restart. */
export async function recordCost(chat: Chat, { amount, currency }: NonNullable<SessionUsage['cost']>) {
  const { usage, reportedCost } = chat.session;
  if (!Number.isFinite(amount) || amount < 0 || (usage?.cost && usage.cost.currency !== currency)) return;
  const earlier = (usage?.cost?.amount ?? 0) - (amount < reportedCost ? 0 : reportedCost);
  const cost = storable({ amount: earlier + amount, currency });
  await updateSession(chat, { usage: { tokens: usage?.tokens ?? null, cost }, reportedCost: amount });
  noteSpending(chat);
}
