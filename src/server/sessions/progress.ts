import type { ToolCallUpdate } from '@agentclientprotocol/sdk';
import { digest } from '@/common/secret';
import { limits } from '@/domain/limits';
import { isActive } from '@/domain/task';
import { updateTask } from '../tasks/task-row';
import { blockTask } from '../tasks/transition';
import type { Chat } from './chat';
import { readTurnMessage } from './transcript';

async function blockForNoProgress({ tx, task }: Chat, cause: string) {
  if (!task.archived && isActive(task.state) && task.blocker === null)
    await blockTask(tx, task, `No progress: ${cause}`);
}

export const blockForRepeats = (chat: Chat) =>
  blockForNoProgress(chat, `the agent made the same tool call ${limits.repeatedToolCalls} times in a row.`);

/** Watches one turn's tool calls for a run of identical ones. */
export class RepeatWatch {
  /** The latest calls, oldest first; null for one whose input is not known yet. */
  private readonly latest = new Map<string, string | null>();
  private hasFired = false;

  /** True once, when the call completes such a run. */
  see({ toolCallId, title, kind, status, rawInput, locations, content }: ToolCallUpdate, isNew: boolean) {
    if (this.hasFired || !(isNew || this.latest.has(toolCallId))) return false;
    // Some agents announce a call first, and give its input later.
    const hasInput = JSON.stringify(rawInput ?? {}) !== '{}';
    const edits = hasInput ? null : content?.filter(({ type }) => type === 'diff');
    const isKnown = hasInput || status === 'completed' || status === 'failed';
    this.latest.set(toolCallId, isKnown ? digest(JSON.stringify([title, kind, rawInput, locations, edits])) : null);
    const [oldest = ''] = this.latest.keys();
    if (this.latest.size > limits.repeatedToolCalls) this.latest.delete(oldest);
    const distinct = new Set(this.latest.values());
    this.hasFired = this.latest.size === limits.repeatedToolCalls && distinct.size === 1 && !distinct.has(null);
    return this.hasFired;
  }
}

/**
 * Counts turns that no person asked for and that changed no file. A step's first visit is not counted, because a plan
 * or a review is meant to change nothing; only going round again, or agents writing to each other, is.
 */
export async function countIdleTurn(chat: Chat, changedFiles: boolean) {
  const { tx, task, session } = chat;
  const isPrompt = (await readTurnMessage(tx.db, session))?.body.author === null;
  const isAutomatic = isPrompt ? task.automaticMoves > 0 : task.agentMessages > 0;
  const isFirstVisit = isPrompt && (task.stepEntries[task.stepId] ?? 0) <= 1;
  const idleTurns = changedFiles || !isAutomatic ? 0 : task.idleTurns + Number(!isFirstVisit);
  if (idleTurns !== task.idleTurns) await updateTask(tx, task, { idleTurns });
  if (idleTurns >= limits.idleTurns && !isFirstVisit)
    await blockForNoProgress(chat, `${idleTurns} automatic turns in a row changed no file.`);
}
