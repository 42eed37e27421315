import { isHousekeeping } from '@/domain/slash-command';
import type { EndingKind, ReportedEnding, TurnEnding } from '@/domain/turn-ending';
import { noteFailure } from '../tasks/task-row';
import { applyEvent, type Chat, updateSession } from './chat';
import { noticeOf, summaryOf } from './ending-notice';
import { closeLaunch } from './launch-record';
import { offerPlan } from './plan-first';
import { countIdleTurn } from './progress';
import { recordProseQuestion, recordUnansweredForm } from './prose-question';
import { completeTurn, hasOpenQuestion } from './step-triggers';
import { closeOpenMessages, putNotice, readTurnMessage } from './transcript';
import { reportTurnToRun, startNextTurn } from './turns';

/** A run may send a node another turn after any other ending. Without quota, that one would fail too. */
const endingsOfRun: Partial<Record<EndingKind, 'stopped' | 'failed'>> = { stopped: 'stopped', out_of_quota: 'failed' };

/** What the runtime saw as the turn ended. */
export interface TurnFacts {
  /** Undefined where no snapshot tells. */
  changedFiles?: boolean;
  /** The agent is already at work of its own, to which its open calls and requests belong. */
  goesOn?: boolean;
}

async function decideEnding(chat: Chat, reported: ReportedEnding, facts: TurnFacts): Promise<TurnEnding> {
  const { changedFiles, goesOn } = facts;
  if (chat.session.stopping) return { kind: 'stopped' };
  if (reported.kind !== 'finished') return reported;
  const asks =
    (await hasOpenQuestion(chat)) ||
    (!goesOn && (await recordUnansweredForm(chat))) ||
    (await offerPlan(chat, changedFiles)) ||
    (await recordProseQuestion(chat, changedFiles));
  return asks ? { kind: 'asked' } : reported;
}

/** The agent answered the prompt. Only a finished turn moves the workflow on, and after a failed one the queue waits. */
export async function endTurn(chat: Chat, reported: ReportedEnding, facts: TurnFacts = {}) {
  const { tx, task, session } = chat;
  const { changedFiles, goesOn } = facts;
  if (session.state !== 'running') return;
  const ending = await decideEnding(chat, reported, facts);
  const { kind } = ending;
  const hasFailed = kind === 'failed' || kind === 'out_of_quota';
  const notice = noticeOf(ending);

  if (changedFiles !== undefined && !hasFailed) await countIdleTurn(chat, changedFiles);
  await applyEvent(chat, 'turn_ended');
  await updateSession(chat, { turnEnding: kind, queueWaits: hasFailed });
  if (!goesOn || kind === 'stopped') await closeOpenMessages(chat, 'tool', 'permission', 'form');
  await closeLaunch(chat, kind === 'stopped' ? 'cancelled' : 'finished');
  if (notice) await putNotice(chat, notice);
  if (hasFailed && notice) await noteFailure(tx, task, 'chat', summaryOf(notice));
  if (kind === 'finished' || kind === 'asked') await noteSuccess(chat);
  tx.raise('turn_ended', { taskId: task.id, sessionId: session.id, turnPosition: session.turnPosition, ending });
  reportTurnToRun(chat, endingsOfRun[kind] ?? 'ended', notice);
  if (kind === 'finished' || kind === 'stopped') await completeTurn(chat, { wasStopped: kind === 'stopped' });
  await startNextTurn(chat);
}

async function noteSuccess(chat: Chat) {
  const { tx, task, session } = chat;
  if (!task.failure && !session.owesContext && !session.briefing) return;
  // Such a command neither mends the work that failed, nor carries the briefing.
  if (isHousekeeping((await readTurnMessage(tx.db, session))?.text ?? '')) return;
  await noteFailure(tx, task, 'chat', null);
  // A turn that fell short may never have reached the model, so these go with each one until one succeeds.
  if (session.owesContext || session.briefing) await updateSession(chat, { owesContext: false, briefing: null });
}
