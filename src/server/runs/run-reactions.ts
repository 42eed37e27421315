import { and, eq, isNull, type SQL, sql } from 'drizzle-orm';
import type { NodeTurn } from '@/domain/run';
import { policyOf } from '@/domain/session-policy';
import { runs } from '../db/schema/runs';
import { tasks } from '../db/schema/tasks';
import type { EventLog, Tx } from '../live/event-log';
import type { Signals } from '../live/signal';
import type { Chat } from '../sessions/chat';
import { deleteTask } from '../tasks/delete-task';
import { advanceRun } from './advance-run';
import { type RunSettings, stopRun } from './coordination';
import { endRun, failNode } from './end-run';
import { type LockedRun, lockRun, type NodeRow, updateNode } from './run-row';
import { closeRunChat, runChat } from './run-sessions';
import { hasSlotsLeft, lockScheduled, updateSchedule } from './schedule-row';
import { readTurnResult } from './turn-result';

/** What runs do when a session or a task changes. It commits with the change. */
export function reactToRuns(log: EventLog, settings: RunSettings) {
  log.during('run_due', async ({ runId }, tx) => {
    const locked = await lockRun(tx, runId);
    if (locked) await advanceRun(locked, settings);
  });

  log.during('run_turn_over', async (ending, tx) => {
    const locked = await lockRun(tx, ending.runId);
    const chat = locked && (await runChat(locked, ending.sessionId));
    if (!locked || !chat || !policyOf(chat.session).run) return;
    const node = locked.nodes.find(({ sessionId }) => sessionId === ending.sessionId);
    if (node) return nodeTurnOver(locked, node, chat, ending, settings);
    await closeRunChat(chat);
    if (locked.run.coordinatorSessionId === ending.sessionId) {
      await stopRun(
        locked,
        `The coordinator stopped without finishing the run, stopping it or asking. ${ending.problem ?? ''}`.trim(),
      );
    }
  });

  log.during('task_ending', async ({ taskId, how }, tx) => {
    const scheduled = await lockScheduled(tx, taskId);
    if (scheduled && hasSlotsLeft(scheduled.schedule)) await updateSchedule(scheduled, { status: 'cancelled' });
    await cancelOpenRuns(tx, sql`${taskId} in (${runs.taskId}, ${runs.workTaskId})`, `Its task was ${how}.`);
  });

  log.during('task_deleted', async ({ id }, tx) => {
    await cancelOpenRuns(tx, isNull(runs.workTaskId), 'The task that held its workspace was deleted.');
    for (const workTask of await tx.db.select().from(tasks).where(eq(tasks.runOfId, id)).for('no key update')) {
      await deleteTask(tx, workTask);
      tx.raise('cleanup_due', { workspaceId: workTask.workspaceId });
    }
    tx.raise('timetable_changed', {});
  });
}

async function cancelOpenRuns(tx: Tx, which: SQL, reason: string) {
  for (const { id } of await tx.db
    .select({ id: runs.id })
    .from(runs)
    .where(and(isNull(runs.endedAt), which))) {
    const locked = await lockRun(tx, id);
    if (locked) await endRun(locked, 'cancelled', reason);
  }
}

async function nodeTurnOver(
  locked: LockedRun,
  node: NodeRow,
  chat: Chat,
  { how, problem }: Signals['run_turn_over'],
  settings: RunSettings,
) {
  const { id, checks } = node.definition;
  const latest = node.turns.at(-1);
  if (latest?.status === 'running') {
    const status = how === 'ended' ? (problem === null ? 'completed' : 'failed') : 'interrupted';
    const turn: NodeTurn = { ...latest, ...(await readTurnResult(chat)), status, error: problem };
    const awaitsChecks = status === 'completed' && checks.some(({ kind }) => kind !== 'external');
    await updateNode(locked, node, {
      turns: [...node.turns.slice(0, -1), turn],
      status: awaitsChecks ? 'running' : 'awaiting_review',
    });
    if (awaitsChecks)
      return locked.tx.raise('node_checks_due', { taskId: locked.task.id, runId: locked.run.id, nodeId: id });
  }
  if (how === 'lost') await endRun(locked, 'interrupted', `The session of "${id}" was lost. ${problem}`);
  else if (how === 'stopped') await endRun(locked, 'cancelled', `A person stopped "${id}".`);
  else if (how === 'failed') await failNode(locked, node, 'failed', `"${id}" could not go on. ${problem}`);
  else await advanceRun(locked, settings);
}
