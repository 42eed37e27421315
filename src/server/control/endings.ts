import type { AttemptEnding } from '@/domain/attempt-lifecycle';
import { type BudgetName, budgetText } from '@/domain/budget';
import { describeEnding } from '@/domain/control';
import { isActive } from '@/domain/task';
import { addFinding } from '../evidence/evidence';
import { requireSession } from '../sessions/chat';
import { takeNext } from '../sessions/queue';
import { closeOpenMessages } from '../sessions/transcript';
import { interrupt, releaseRuntime } from '../sessions/turns';
import { requestProof } from '../tasks/gate';
import { noteFailure } from '../tasks/task-row';
import { settleApproval } from './approvals';
import { applyToAttempt, type LockedAttempt, updateAttempt } from './attempt-row';
import type { Author } from './records';

export async function chatOf({ tx, task, attempt: { sessionId } }: LockedAttempt) {
  if (!sessionId) return null;
  return { tx, task, session: await requireSession(tx.db, task.projectId, { taskId: task.id, sessionId }) };
}

/** Settles how the attempt ends; the first ending stands. The runner then ends its processes and finishes it. */
export async function endAttempt(
  locked: LockedAttempt,
  ending: AttemptEnding,
  { exhausted, author }: { exhausted?: BudgetName; author?: Author } = {},
) {
  const { tx, attempt } = locked;
  const wasAsking = attempt.approval === 'requested';
  if (!(await applyToAttempt(locked, { type: 'end', ending }, author))) return false;
  if (wasAsking) await settleApproval(locked, 'withdrawn', author);
  if (exhausted) await updateAttempt(locked, { exhausted });
  if (attempt.stage === 'ended') await noteEnding(locked);
  await closeChat(locked);
  tx.raise('attempt_ending', { attemptId: attempt.id });
  return true;
}

export const exhaust = (locked: LockedAttempt, exhausted: BudgetName) => endAttempt(locked, 'budget', { exhausted });

async function closeChat(locked: LockedAttempt) {
  const { ending, exhausted } = locked.attempt;
  const chat = await chatOf(locked);
  if (!chat) return;
  // An objective that never went out must not go out on a later Resume.
  if (chat.session.turnPosition === 0) await takeNext(chat);
  if (!exhausted) return interrupt(chat, ending === 'cancelled' ? 'cancel' : 'end');
  await releaseRuntime(chat, 'fail', 'cancelled', { code: 'budget_exhausted', cause: budgetText[exhausted] });
  await closeOpenMessages(chat, 'question');
}

/** Its processes are gone. `change` names what a read-only attempt left changed. */
export async function finishAttempt(locked: LockedAttempt, change: string | null) {
  const { tx, task, attempt } = locked;
  if (!(await applyToAttempt(locked, { type: 'finish', brokeReadOnly: change !== null }))) return;
  if (change !== null) await addFinding(tx, task, { cause: 'read_only_changed', subject: change, version: attempt.id });
  await noteEnding(locked);
  if (!task.archived && (isActive(task.state) || task.state === 'completed')) await requestProof(tx, task);
}

async function noteEnding({ tx, task, attempt: { ending, exhausted, number, frozen } }: LockedAttempt) {
  if (ending === null || ending === 'cancelled') return;
  // A changed file is a finding, and resolving that settles it.
  const hasFailed = ending !== 'succeeded' && ending !== 'read_only_changed';
  const summary = `Attempt ${number} by ${frozen.agent.name} failed. ${describeEnding(ending, exhausted)}`;
  await noteFailure(tx, task, 'attempt', hasFailed ? summary : null);
}
