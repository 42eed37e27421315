import { AppError } from '@/domain/error';
import { limits } from '@/domain/limits';
import { isNodeOpen, type NodeTurn } from '@/domain/run';
import { hasFreeSession } from './capacity';
import { acceptDelivery, converse, finishRun, hasExpired, isReady, type RunSettings, stopRun } from './coordination';
import { endRun } from './end-run';
import { type LockedRun, type NodeRow, updateRun } from './run-row';

/** The built-in coordinator: accept what passes, send back what does not, and start what is ready. */
export async function followRules(locked: LockedRun, settings: RunSettings) {
  const { tx, nodes } = locked;
  try {
    for (const node of nodes) if (node.status === 'awaiting_review') await review(locked, settings, node);
    if (nodes.every(({ status }) => status === 'succeeded')) return await finishRun(locked, summaryOf(nodes));
    if (hasExpired(locked)) {
      if (!nodes.some(isNodeOpen)) await endRun(locked, 'timed_out', 'The task expired before every node had started.');
      return;
    }
    for (const node of nodes.filter((candidate) => isReady(locked, candidate))) {
      if (!(await hasFreeSession(tx.db, settings.capacity))) return await updateRun(locked, { starved: true });
      await converse(locked, settings, { nodeId: node.definition.id });
    }
  } catch (error) {
    if (!(error instanceof AppError)) throw error;
    await stopRun(locked, error.message);
  }
}

function faultOf({ status, error, checks, output }: NodeTurn) {
  if (status !== 'completed') return `Your turn did not end normally. ${error}`;
  if (checks?.passed === false) return `These checks did not pass on your work:\n\n${checks.report}`;
  return output.trim() ? null : 'You ended your turn without a message. Reply with what you deliver.';
}

async function review(locked: LockedRun, settings: RunSettings, node: NodeRow) {
  const nodeId = node.definition.id;
  const latest = node.turns.at(-1);
  if (!latest) return;
  const fault = faultOf(latest);
  if (fault === null) {
    const reason = latest.checks ? 'Its checks passed.' : 'It has no checks.';
    await acceptDelivery(locked, settings, {
      nodeId,
      turn: latest.turn,
      result: latest.output.slice(latest.finalMessageAt),
      reason,
    });
  } else if (latest.turn < locked.schedule.plan.maxNodeTurns) {
    await converse(locked, settings, { nodeId, message: fault });
  } else {
    throw new AppError('precondition', `"${nodeId}" has no turn left (maxNodeTurns is ${latest.turn}).\n${fault}`);
  }
}

/** What the last nodes delivered. */
function summaryOf(nodes: NodeRow[]) {
  const needed = new Set(nodes.flatMap(({ definition }) => definition.dependsOn));
  const last = nodes.filter(({ definition }) => !needed.has(definition.id));
  return last
    .map(({ definition, result }) => (last.length > 1 ? `${definition.id}: ${result}` : result))
    .join('\n\n')
    .slice(0, limits.noteCharacters);
}
