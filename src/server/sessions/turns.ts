import type { NoticeCode } from '@/domain/notice';
import { isAgentBusy } from '@/domain/session';
import { drivesWorkflow, type LifecycleEvent } from '@/domain/session-lifecycle';
import { policyOf } from '@/domain/session-policy';
import { isHousekeeping } from '@/domain/slash-command';
import type { Signals } from '../live/signal';
import { currentEntry, noteFailure, updateTask } from '../tasks/task-row';
import { dropRequestedMove, unblockTask } from '../tasks/transition';
import { hasLostCheckout } from '../workspaces/workspace-row';
import { applyEvent, type Chat, updateSession } from './chat';
import { summaryOf } from './ending-notice';
import { closeLaunch, openLaunch } from './launch-record';
import { setLimitWait } from './limit-hold';
import { attachmentsFor } from './opening';
import { planningFor } from './plan-first';
import { awaitsAnswer } from './prose-question';
import { hasQueued, isNextBeingEdited, takeNext } from './queue';
import { requesterOf } from './requester';
import { clearToDeliver } from './step-triggers';
import { closeOpenMessages, type Notice, putMessage, putNotice } from './transcript';

/** Gets the queue moving, also after a failed turn: claims a runtime if there is none, or starts a turn if the agent is idle. */
export async function wake(chat: Chat) {
  if (chat.session.queueWaits) await updateSession(chat, { queueWaits: false });
  if (!(await clearToDeliver(chat))) return;
  await resetIfDue(chat);
  await applyEvent(chat, 'wake');
  if (chat.session.state !== 'starting') return startNextTurn(chat);
  if (await hasQueued(chat)) await openLaunch(chat, 'queued');
}

/** Sends what is queued, for callers that no person prompted. So after a failed turn, the queue keeps waiting. */
export async function deliverQueued(chat: Chat) {
  if (!chat.session.queueWaits && (await hasQueued(chat))) await wake(chat);
}

/**
 * Moves the next queued message into the transcript and marks the session running. The agent is prompted only after
 * this commits, so a crash can interrupt a turn but never repeat one.
 */
export async function startNextTurn(chat: Chat): Promise<void> {
  const { task, session } = chat;
  if (session.state !== 'waiting_for_input' || !session.hasRuntime || session.queueWaits) return;
  if (await isNextBeingEdited(chat)) return;
  if (session.resetDue && (await hasQueued(chat))) return wake(chat);
  if (!policyOf(session).folder && (await hasQueued(chat)) && (await hasLostCheckout(chat.tx.db, task.workspaceId))) {
    // The agent stands in a folder that is gone. A new start reports that, and the message stays queued.
    await releaseRuntime(chat, 'runtime_gone', 'finished');
    return wake(chat);
  }
  const next = (await clearToDeliver(chat)) && (await takeNext(chat));
  if (!next) return void (await closeLaunch(chat, 'cancelled'));
  const { id, text, author, authorId } = next;
  const attachments = await attachmentsFor(chat, next);
  const isWork = !isHousekeeping(text);
  // A person's word overrules a move that the agent asked for before it heard that.
  if (authorId && isWork) await dropRequestedMove(chat.tx, task);
  const requester = author === null ? await requesterOf(chat, text) : undefined;
  const drives = isWork && drivesWorkflow(session, task);
  await applyEvent(chat, 'turn_started');
  if (isWork) await closeOpenMessages(chat, 'question');
  const planning = planningFor(session, next);
  const planFirst = (planning.planFirst ?? session.planFirst) || undefined;
  await updateSession(chat, {
    ...planning,
    turns: session.turns + 1,
    turnPosition: await putMessage(chat, {
      id,
      text,
      body: {
        kind: 'user',
        author,
        requester,
        attachments,
        planFirst,
        briefing: (isWork && session.briefing) || undefined,
      },
    }),
    turnEntry: drives ? currentEntry(task) : null,
    turnSummary: null,
    turnEnding: null,
  });
  await openLaunch(chat, 'running');
}

const endingsOfRun: Partial<Record<NoticeCode, Signals['run_turn_over']['how']>> = {
  agent_exited: 'lost',
  runner_lost: 'lost',
  workspace_replaced: 'lost',
  stopped: 'stopped',
  stop_forced: 'stopped',
};

export function reportTurnToRun({ tx, session }: Chat, how: Signals['run_turn_over']['how'], notice: Notice | null) {
  const { run } = policyOf(session);
  if (run)
    tx.raise('run_turn_over', { runId: run.runId, sessionId: session.id, how, problem: notice && summaryOf(notice) });
}

/** A process that finishes in the middle of a turn does so because the turn failed. */
const endingsOfExecution = { finished: 'failed', cancelled: 'stopped', lost: 'lost' } as const;

/** Applies an event that takes the session's runtime or claim away, and closes whatever that leaves open. */
export async function releaseRuntime(
  chat: Chat,
  event: LifecycleEvent,
  execution: 'finished' | 'cancelled' | 'lost',
  notice?: Notice,
) {
  const wasInTurn = chat.session.state === 'running' && !chat.session.worksAfterTurn;
  if (!(await applyEvent(chat, event))) return;
  if (wasInTurn) {
    const turnEnding = endingsOfExecution[execution];
    await updateSession(chat, { turnEnding, queueWaits: turnEnding === 'failed' });
  }
  await closeOpenMessages(chat, 'tool', 'permission', 'form');
  const hasFailed = (await closeLaunch(chat, execution)) && (execution === 'lost' || notice?.code === 'turn_failed');
  if (notice) reportTurnToRun(chat, endingsOfRun[notice.code] ?? 'failed', notice);
  if (hasFailed) await noteFailure(chat.tx, chat.task, 'chat', summaryOf(notice ?? { code: 'start_failed' }));
  if (notice) await putNotice(chat, notice);
}

/** Ends the process of an agent that has nothing to do. The next message starts one again, with its memory. */
export async function releaseIfIdle(chat: Chat) {
  const { tx, session } = chat;
  if (session.state !== 'waiting_for_input' || session.hasBackgroundWork || (await awaitsAnswer(tx.db, session)))
    return;
  await releaseRuntime(chat, 'runtime_gone', 'finished');
}

/** A person, the task or a handoff ends the session, whatever it is doing. */
export async function interrupt(chat: Chat, event: 'end' | 'cancel') {
  if (chat.session.limitWait) await setLimitWait(chat, null);
  await releaseRuntime(chat, event, 'cancelled', chat.session.state === 'running' ? { code: 'stopped' } : undefined);
  await closeOpenMessages(chat, 'question');
}

export async function stop(chat: Chat) {
  const { tx, task, session } = chat;
  if (drivesWorkflow(session, task) && isAgentBusy(session.state)) {
    // Nothing may start the agent again, or complete the task on its say, after a person has stopped it.
    await updateTask(tx, task, { fixesSent: task.fixAttempts, fixTree: null, requestedMove: null });
    if (task.pendingMove?.reason === 'checks' && task.queuedBy?.by.kind === 'agent') await unblockTask(tx, task);
  }
  if (chat.session.state === 'starting') return releaseRuntime(chat, 'stop', 'cancelled', { code: 'stopped' });
  if (await applyEvent(chat, 'stop')) await closeOpenMessages(chat, 'permission', 'form');
}

/** A new process, which opens a new conversation, is the one reset that every agent supports. */
async function resetIfDue(chat: Chat) {
  const { session } = chat;
  if (!session.resetDue || isAgentBusy(session.state)) return;
  const hasMemory = session.turnPosition > session.contextStart;
  if (hasMemory) await releaseRuntime(chat, 'runtime_gone', 'finished');
  const contextStart = hasMemory ? await putNotice(chat, { code: 'context_reset' }) : session.contextStart;
  await updateSession(chat, { resetDue: false, contextStart, owesContext: false, context: null });
}
