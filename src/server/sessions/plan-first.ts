// "Plan first" lasts from the message that asks for it until a person approves a plan. A plan is approved in the agent's
// own request to leave plan mode, or, if its turn ends without one, in a question that is opened here.
import { newId } from '@/common/id';
import { isKind } from '@/domain/message';
import { PLAN_APPROVAL, PLAN_MODE } from '@/domain/plan-first';
import { isHousekeeping } from '@/domain/slash-command';
import type { Chat, SessionRow } from './chat';
import { hasQueuedWork } from './queue';
import { putMessage, readLast, readOpenRequests, readTurnMessage } from './transcript';

/** Whatever else held the agent in plan mode ends too, or it could not carry the plan out. */
export const afterPlanning = ({ mode, options }: SessionRow) => ({
  planFirst: false,
  planMode: false,
  mode: mode === PLAN_MODE ? null : mode,
  options: Object.fromEntries(Object.entries(options).filter(([, value]) => value !== PLAN_MODE)),
});

/** How the message that begins a turn changes its session. */
export function planningFor(
  session: SessionRow,
  { text, authorId, planFirst }: { text: string; authorId: string | null; planFirst: boolean | null },
): Partial<SessionRow> {
  if (planFirst) return { planFirst };
  const isApproval = authorId !== null && text === PLAN_APPROVAL;
  return session.planFirst && (isApproval || planFirst === false) ? afterPlanning(session) : {};
}

/** Puts the last reply of a turn that only planned up for approval, and says whether there was one. */
export async function offerPlan(chat: Chat, changedFiles = false) {
  const { tx, session } = chat;
  if (!session.planFirst || (await hasQueuedWork(chat))) return false;
  if (isHousekeeping((await readTurnMessage(tx.db, session))?.text ?? '')) return false;
  const request = await readLast(tx.db, session.id, { kind: 'permission' }, session.turnPosition);
  const wasDeclined = request !== undefined && isKind(request, 'permission') && request.body.plan !== undefined;
  const reply = await readLast(tx.db, session.id, { kind: 'agent' }, session.turnPosition);
  if (wasDeclined || !reply) return false;
  await putMessage(chat, {
    id: newId('message'),
    text: reply.text,
    body: {
      kind: 'question',
      choices: [PLAN_APPROVAL],
      answer: { status: 'open' },
      isInProse: true,
      plan: { changedFiles },
    },
  });
  return true;
}

/** A message in place of an answer means "not yet". It would otherwise wait behind the request forever. */
export async function declineOpenPlan(chat: Chat, by: string) {
  for (const request of await readOpenRequests(chat.tx.db, chat.session.id)) {
    if (!isKind(request, 'permission') || request.body.plan === undefined) continue;
    const option = request.body.options.find(({ kind }) => kind === 'reject_once');
    await putMessage(chat, {
      ...request,
      body: { ...request.body, answer: option ? { status: 'answered', option, by } : { status: 'expired' } },
    });
  }
}
