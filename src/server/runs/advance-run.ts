import { AppError } from '@/domain/error';
import { isNodeOpen, isRunOpen } from '@/domain/run';
import { enqueuePrompt } from '../sessions/queue';
import { wake } from '../sessions/turns';
import { hasExpired, type RunSettings, stopRun } from './coordination';
import { endRun, failNode } from './end-run';
import { followRules } from './rules';
import { hasFreeRun } from './run-limits';
import { type LockedRun, openQuestion, updateRun } from './run-row';
import { openRunChat } from './run-sessions';

/** Does whatever a run's stored state and the time call for. It can be called at any moment, any number of times. */
export async function advanceRun(locked: LockedRun, settings: RunSettings) {
  const { tx, run, plan } = locked;
  if (!isRunOpen(run.status) || (await endIfOverdue(locked)) || run.status === 'waiting_input') return;
  if (run.starved) await updateRun(locked, { starved: false });
  if (run.startedAt === null) {
    if (hasExpired(locked)) return endRun(locked, 'timed_out', 'The task expired while this run was queued.');
    if (!(await hasFreeRun(tx.db, settings.runLimits))) return updateRun(locked, { starved: true });
    await updateRun(locked, {
      startedAt: tx.now,
      deadline: new Date(tx.now.getTime() + plan.maxRunSeconds * 1000),
    });
  }
  const { coordinator } = plan;
  if (coordinator === null) await followRules(locked, settings);
  else if (run.coordinatorSessionId === null) await startCoordinator(locked, coordinator);
}

/** Returns whether it ended the run. */
export async function endIfOverdue(locked: LockedRun) {
  const { tx, run, plan, nodes } = locked;
  const isPast = (time: Date | string | null) => time !== null && new Date(time) <= tx.now;
  const question = openQuestion(run);
  const late = nodes.find((node) => isNodeOpen(node) && isPast(node.deadline));
  if (question) {
    const sessionsWentFirst =
      isPast(question.sessionExpiresAt) && (question.sessionExpiresAt ?? '') <= question.expiresAt;
    if (sessionsWentFirst)
      await endRun(locked, 'interrupted', 'The open node sessions expired before the question was answered.');
    else if (isPast(question.expiresAt))
      await endRun(locked, 'timed_out', 'Nobody answered the question in time (inputWaitSeconds).');
  } else if (late) {
    const { id, maxRunSeconds } = late.definition;
    await failNode(locked, late, 'timed_out', `"${id}" ran past its ${maxRunSeconds} seconds (maxRunSeconds).`);
  } else if (isPast(run.deadline)) {
    await endRun(locked, 'timed_out', `The run took more than ${plan.maxRunSeconds} seconds (maxRunSeconds).`);
  }
  return !isRunOpen(run.status);
}

/** All that the run needs is stored, so after a question or a restart a new coordinator takes over. */
async function startCoordinator(locked: LockedRun, agentId: string) {
  const { task, run, plan } = locked;
  const answers = run.questions.map(
    ({ question, answer }) => `You asked: ${question}\nThe answer, which is a fact and permits nothing: ${answer}`,
  );
  const prompt = [
    'You coordinate one run of a fixed plan. Other agents do its nodes; you use the taskproof tools, and do none of the work yourself.',
    'Call inspect_run first: the run may be under way. Start each ready node with converse, wait for it with read_turn, and then accept_delivery or converse again with what is missing.',
    `Before you end your turn, call finish_run, stop_run or request_input, or the run fails. You have ${plan.maxSteps - run.steps} tool calls left.`,
    `The goal:\n${task.prompt}`,
    ...answers,
  ].join('\n\n');
  try {
    const chat = await openRunChat(locked, agentId, { nodeId: null, readable: [] });
    await updateRun(locked, { coordinatorSessionId: chat.session.id });
    await enqueuePrompt(chat, prompt);
    await wake(chat);
  } catch (error) {
    if (!(error instanceof AppError)) throw error;
    await stopRun(locked, error.message);
  }
}
