import { AppError } from '@/domain/error';
import { limits } from '@/domain/limits';
import { isNodeOpen, isRunOpen, type NodeTurn, type NodeWarning } from '@/domain/run';
import { warningsOf } from '@/domain/run-warnings';
import {
  acceptDelivery,
  converse,
  finishRun,
  hasExpired,
  hasTurnLeft,
  isReady,
  type RunSettings,
} from './coordination';
import { endRun, failNode } from './end-run';
import { answerTo, askPerson, suspendForAnswer } from './node-questions';
import { hasFreeSession } from './run-limits';
import { type LockedRun, type NodeRow, updateRun } from './run-row';

/** The built-in coordinator: accept what passes, send back what does not, start what is ready, and pass questions on. */
export async function followRules(locked: LockedRun, settings: RunSettings) {
  const { tx, run, nodes } = locked;
  for (const node of nodes) {
    if (node.status === 'awaiting_review') await orFail(locked, node, () => review(locked, settings, node));
  }
  if (nodes.every(({ status }) => status === 'succeeded')) return finishRun(locked, summaryOf(nodes));

  const isExpired = hasExpired(locked);
  for (const node of nodes) {
    const message = answerTo(locked, node);
    if (message === undefined && (isExpired || !isReady(locked, node))) continue;
    if (await hasFreeSession(tx.db, settings.runLimits)) {
      await orFail(locked, node, () => converse(locked, settings, { nodeId: node.definition.id, message }));
    } else if (!isExpired) {
      return updateRun(locked, { starved: true });
    }
  }

  // A question stops the whole run, so it is put once nothing else can be done.
  if (!isRunOpen(run.status) || nodes.some(isNodeOpen)) return;
  const asking = nodes.find((node) => node.status === 'waiting_input' && answerTo(locked, node) === undefined);
  if (asking) await orFail(locked, asking, () => askPerson(locked, asking));
  else if (isExpired) await endRun(locked, 'timed_out', 'The task expired before every node had started.');
}

/** A move that is refused fails its node, and so the run. */
async function orFail(locked: LockedRun, node: NodeRow, move: () => Promise<unknown>) {
  try {
    await move();
  } catch (error) {
    if (!(error instanceof AppError)) throw error;
    await failNode(locked, node, 'failed', error.message);
  }
}

/** What a node is told about a turn that cannot be accepted. */
function faultOf({ status, error, checks, output }: NodeTurn) {
  if (status !== 'completed') return `Your turn did not end normally. ${error}`;
  if (checks?.passed === false) return `These checks did not pass on your work:\n\n${checks.report}`;
  return output.trim() ? null : 'You ended your turn without a message. Reply with what you deliver.';
}

/** The same for a person. */
function describeFault({ status, error, checks }: NodeTurn) {
  if (status !== 'completed') return error ?? 'Its turn did not end normally.';
  return checks?.passed === false
    ? `Its checks did not pass:\n\n${checks.report}`
    : 'It ended its turn without a message.';
}

function describeWarnings(nodeId: string, warnings: NodeWarning[], reply: string) {
  const refusal = warnings.find((warning) => warning.kind === 'refused');
  if (!refusal) return `"${nodeId}" replied only with a question:\n\n${reply}`;
  return [
    `"${nodeId}" was refused permission for: ${refusal.requests.join('; ')}.`,
    'An owner can grant its agent’s requests in Settings.',
    `It replied:\n\n${reply}`,
  ].join(' ');
}

async function review(locked: LockedRun, settings: RunSettings, node: NodeRow) {
  const { onWarning = 'accept', maxNodeTurns } = locked.plan;
  const nodeId = node.definition.id;
  const latest = node.turns.at(-1);
  if (!latest) return;
  if (latest.question) return suspendForAnswer(locked, node, latest.question);

  const reply = latest.output.slice(latest.finalMessageAt);
  const warnings = latest.status === 'completed' ? warningsOf(node.turns) : [];
  if (warnings.length > 0 && onWarning !== 'accept') {
    const description = describeWarnings(nodeId, warnings, reply);
    if (onWarning === 'ask') return suspendForAnswer(locked, node, description);
    return failNode(locked, node, 'failed', description.slice(0, limits.noteCharacters));
  }

  const fault = faultOf(latest);
  if (fault === null) {
    const reason = latest.checks ? 'Its checks passed.' : 'It has no checks.';
    await acceptDelivery(locked, settings, { nodeId, turn: latest.turn, result: reply, reason });
  } else if (hasTurnLeft(locked, node)) {
    await converse(locked, settings, { nodeId, message: fault });
  } else {
    const cause = `${describeFault(latest)}\n"${nodeId}" has no turn left (maxNodeTurns is ${maxNodeTurns}).`;
    await failNode(locked, node, 'failed', cause);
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
