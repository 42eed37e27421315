import { newId } from '@/common/id';
import { AppError } from '@/domain/error';
import { limits } from '@/domain/limits';
import { isNodeOpen, type NodeTurn, type RunQuestion } from '@/domain/run';
import type { AcceptInput, ConverseInput } from '@/domain/run-input';
import { warningsOf } from '@/domain/run-warnings';
import { addEvidence } from '../evidence/evidence';
import { enqueuePrompt } from '../sessions/queue';
import { wake } from '../sessions/turns';
import { writeDelivery } from './delivery-files';
import { endRun } from './end-run';
import { hasFreeSession, type RunLimits } from './run-limits';
import { findNode, type LockedRun, type NodeRow, updateNode, updateRun } from './run-row';
import { authoriseExecutor, closeRunChat, openRunChat, runChat } from './run-sessions';

// All that a coordinator can do, whether it is an agent or the built-in rules. Each refuses before it writes.

const OPEN_SESSION_WAIT_MS = 300_000;

export interface RunSettings {
  runLimits: RunLimits;
  /** Deliveries are kept in a folder for each run beneath this. */
  deliveries: string;
}

const refuse = (message: string) => new AppError('precondition', message);

const parentsOf = (locked: LockedRun, node: NodeRow) => node.definition.dependsOn.map((id) => findNode(locked, id));

export const isReady = (locked: LockedRun, node: NodeRow) =>
  node.status === 'pending' && parentsOf(locked, node).every(({ status }) => status === 'succeeded');

export const hasExpired = ({ tx, schedule: { expiresAt } }: LockedRun) => expiresAt !== null && expiresAt <= tx.now;

/** Under the built-in rules a turn that ended in a question is free: the run's limit on questions bounds those. */
export const hasTurnLeft = ({ plan }: LockedRun, { turns }: NodeRow) =>
  turns.filter(({ question }) => question === undefined || plan.coordinator !== null).length < plan.maxNodeTurns;

/** Starts a node's next turn, and returns its number. The node is stored as running before any process starts. */
export async function converse(locked: LockedRun, { runLimits }: RunSettings, { nodeId, message }: ConverseInput) {
  const node = findNode(locked, nodeId);
  const isFirst = node.status === 'pending';
  if (isFirst !== (message === undefined)) {
    throw new AppError(
      'validation',
      `message: a node’s first turn takes none, and every later one needs one. "${nodeId}" is ${node.status}.`,
    );
  }
  const { chat, text } =
    message === undefined
      ? await firstTurn(locked, node, runLimits)
      : { chat: await laterTurn(locked, node), text: message };
  const turn: NodeTurn = {
    turn: node.turns.length + 1,
    status: 'running',
    error: null,
    output: '',
    finalMessageAt: 0,
    checks: null,
  };
  const deadline = node.deadline ?? new Date(locked.tx.now.getTime() + node.definition.maxRunSeconds * 1000);
  await updateNode(locked, node, {
    status: 'running',
    sessionId: chat.session.id,
    deadline,
    turns: [...node.turns, turn],
  });
  await enqueuePrompt(chat, text);
  await wake(chat);
  return turn.turn;
}

async function firstTurn(locked: LockedRun, node: NodeRow, runLimits: RunLimits) {
  const { id: nodeId, prompt, executorId, dependsOn } = node.definition;
  if (!isReady(locked, node))
    throw refuse(`"${nodeId}" cannot start until these have succeeded: ${dependsOn.join(', ')}.`);
  if (hasExpired(locked)) throw refuse('The task has expired, so no further node starts.');
  if (!(await hasFreeSession(locked.tx.db, runLimits))) {
    throw new AppError(
      'unavailable',
      `All ${runLimits.nodeSessions} node sessions are in use. Accept a delivery, or try again later.`,
    );
  }
  const parents = parentsOf(locked, node);
  const files = parents.map(({ definition, resultFile }) => `- ${definition.id}: ${resultFile}`);
  const text =
    files.length > 0 ? [prompt, '', 'The nodes before you delivered these files:', ...files].join('\n') : prompt;
  const readable = parents.flatMap(({ resultFile }) => resultFile ?? []);
  return { chat: await openRunChat(locked, executorId, { nodeId, readable }), text };
}

async function laterTurn(locked: LockedRun, node: NodeRow) {
  const { id, executorId } = node.definition;
  const { maxNodeTurns } = locked.plan;
  const takesMessage = node.status === 'awaiting_review' || node.status === 'waiting_input';
  const chat = takesMessage && (await runChat(locked, node.sessionId));
  if (!chat)
    throw new AppError('conflict', `"${id}" is ${node.status}. It takes a message only while it awaits review.`);
  if (!hasTurnLeft(locked, node)) throw refuse(`"${id}" has had its ${maxNodeTurns} turns (maxNodeTurns).`);
  await authoriseExecutor(locked.tx.db, locked.run.projectId, executorId);
  return chat;
}

/** Saves the delivery as a file, and closes the node's session. */
export async function acceptDelivery(
  locked: LockedRun,
  { deliveries }: RunSettings,
  { nodeId, turn, result, reason }: AcceptInput,
) {
  const { tx, run, workTask, plan } = locked;
  const node = findNode(locked, nodeId);
  const latest = node.turns.at(-1);
  if (node.status !== 'awaiting_review')
    throw new AppError('conflict', `"${nodeId}" is ${node.status}, and awaits no review.`);
  if (latest?.turn !== turn)
    throw new AppError('conflict', `turn: only the latest can be accepted, which is ${latest?.turn}.`);
  if (latest.status !== 'completed') throw refuse(`That turn did not end normally. ${latest.error}`);
  if (latest.checks?.passed === false) throw refuse(`The node’s checks did not pass.\n${latest.checks.report}`);
  if (!latest.output.includes(result))
    throw new AppError('validation', 'result: must be an exact excerpt of that turn’s output.');

  // Numbered, because ids may differ only in letter case, or be all dots.
  const resultFile = await writeDelivery(deliveries, run, `${node.position + 1}-${nodeId}`, result);
  const unreviewed = plan.coordinator === null && latest.checks === null;
  const warnings = warningsOf(node.turns);
  await updateNode(locked, node, { status: 'succeeded', result, resultFile, reason, unreviewed, warnings });
  if (warnings.length > 0) await updateRun(locked, { hasWarnings: true });
  await closeRunChat(await runChat(locked, node.sessionId));
  if (workTask && node.sessionId) {
    const summary = `${nodeId}: ${result}`.slice(0, limits.noteCharacters);
    const section = { kind: 'section', status: 'completed', summary, blocker: null, nextStep: null } as const;
    await addEvidence(tx, workTask, { kind: 'agent', sessionId: node.sessionId }, { ...section, files: [] });
  }
  return resultFile;
}

export async function requestInput(locked: LockedRun, question: string, from?: RunQuestion['from']) {
  const { tx, run, plan } = locked;
  if (locked.nodes.some(({ status }) => status === 'running'))
    throw refuse('A node is in the middle of a turn. Wait for it with read_turn.');
  if (run.questions.length >= limits.questionsPerRun)
    throw refuse(`A run can ask ${limits.questionsPerRun} questions.`);
  const now = tx.now.getTime();
  const lifetimes = locked.nodes.filter(isNodeOpen).map(({ deadline }) => deadline?.getTime() ?? now);
  const asked = {
    id: newId('question'),
    question,
    answer: null,
    answeredBy: null,
    from,
    askedAt: tx.now.toISOString(),
    expiresAt: new Date(now + plan.inputWaitSeconds * 1000).toISOString(),
    sessionExpiresAt:
      lifetimes.length > 0 ? new Date(Math.min(now + OPEN_SESSION_WAIT_MS, ...lifetimes)).toISOString() : null,
  };
  await updateRun(locked, { status: 'waiting_input', questions: [...run.questions, { ...asked, requestKey: null }] });
  return asked;
}

export async function finishRun(locked: LockedRun, summary: string) {
  const unfinished = locked.nodes.filter(({ status }) => status !== 'succeeded').map(({ definition }) => definition.id);
  if (unfinished.length > 0) throw refuse(`These nodes have not succeeded: ${unfinished.join(', ')}.`);
  await endRun(locked, 'succeeded', summary);
}

export const stopRun = (locked: LockedRun, reason: string) => endRun(locked, 'failed', reason);
