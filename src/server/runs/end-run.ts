import { firstLine } from '@/domain/first-line';
import { isNodeOpen, isRunOpen, type RunStatus } from '@/domain/run';
import { storableText } from '@/domain/storable';
import { isActive } from '@/domain/task';
import { completesTask } from '@/domain/workflow';
import { requestProof } from '../tasks/gate';
import { noteFailure } from '../tasks/task-row';
import { byRule, transition } from '../tasks/transition';
import { lockWorkflow } from '../workflows/workflows';
import { type LockedRun, type NodeRow, updateNode, updateRun } from './run-row';
import { closeRunChat, runChat } from './run-sessions';
import { updateSchedule } from './schedule-row';

type Ending = Exclude<RunStatus, 'running' | 'waiting_input' | 'skipped'>;

/** The one way that a run ends. One that has ended is left as it is. */
export async function endRun(locked: LockedRun, status: Ending, summary: string) {
  const { tx, run, task, schedule } = locked;
  if (!isRunOpen(run.status)) return;
  for (const node of locked.nodes) {
    if (node.status === 'pending') await updateNode(locked, node, { status: 'blocked' });
    if (!isNodeOpen(node) && node.status !== 'waiting_input') continue;
    const turns = node.turns.map((turn) =>
      turn.status === 'running' ? { ...turn, status: 'interrupted' as const } : turn,
    );
    await updateNode(locked, node, { status: 'interrupted', turns, failure: node.failure ?? faultOfLatestTurn(node) });
    await closeRunChat(await runChat(locked, node.sessionId));
  }
  await closeRunChat(await runChat(locked, run.coordinatorSessionId));

  const needsReconciling = locked.nodes.some((node) => node.status === 'interrupted');
  await updateRun(locked, {
    status,
    summary: storableText(summary),
    endedAt: tx.now,
    starved: false,
    needsReconciling,
  });
  if (needsReconciling && schedule.status === 'active') await updateSchedule(locked, { status: 'paused' });
  tx.raise('run_ended', { runId: run.id });

  const hasFailed = status !== 'succeeded' && status !== 'cancelled';
  if (status !== 'cancelled')
    await noteFailure(
      tx,
      task,
      'run',
      hasFailed ? storableText(`A run ended as ${status.replace('_', ' ')}. ${firstLine(summary)}`) : null,
    );
  await settleWork(locked, status);
}

function faultOfLatestTurn({ turns }: NodeRow) {
  const latest = turns.at(-1);
  if (latest?.status === 'failed') return latest.error;
  return latest?.checks?.passed === false ? storableText(latest.checks.report) : null;
}

/** Ends the run because of one node, which keeps the cause. Its siblings were only cut short. */
export async function failNode(locked: LockedRun, node: NodeRow, status: Ending, cause: string) {
  if (!isRunOpen(locked.run.status)) return;
  await updateNode(locked, node, { failure: storableText(cause) });
  await endRun(locked, status, cause);
}

/** Accepted deliveries are claims. Whether the work is verified is still for the gate. */
async function settleWork({ tx, workTask }: LockedRun, status: Ending) {
  if (!workTask || workTask.archived || !isActive(workTask.state)) return;
  const workflow = await lockWorkflow(tx, workTask);
  if (status !== 'succeeded') {
    return transition(tx, workflow, workTask, { type: status === 'cancelled' ? 'cancel' : 'fail' }, byRule);
  }
  await requestProof(tx, workTask, { rerun: workTask.proof.checks > 0 });
  const step = workflow.steps.find((candidate) => completesTask(workflow, candidate));
  // Nobody wants to sign off every night.
  const asksGate = workTask.proof.checks > 0 || workTask.runOfId === null;
  if (step && asksGate) await transition(tx, workflow, workTask, { type: 'move', step }, byRule);
}
