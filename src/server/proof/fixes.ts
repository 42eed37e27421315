import { type Assessment, fails } from '@/domain/assessment';
import { subjectOf } from '@/domain/check';
import { describeFinding, type FindingCause } from '@/domain/evidence';
import { limits } from '@/domain/limits';
import { isActive, isWaiting } from '@/domain/task';
import type { Db } from '../db/database';
import { assessTask, readOutput } from '../evidence/evidence';
import type { Tx } from '../live/event-log';
import { leadChat } from '../sessions/handoff';
import { enqueue, hasQueued } from '../sessions/queue';
import { hasOpenQuestion } from '../sessions/step-triggers';
import { wake } from '../sessions/turns';
import { type TaskRow, updateTask } from '../tasks/task-row';
import { blockTask } from '../tasks/transition';

const OUTPUT_CHARACTERS = 4000;

const ADVICE: Partial<Record<FindingCause, string>> = {
  old_tests_fail:
    'Put those tests back as they were, and make the code pass them. If the task is meant to change what they expect, say so and leave it: a person decides.',
  tests_missing:
    'Make those tests run again. If the task is meant to remove them, say so and leave it: a person decides.',
  test_aware_code: 'The code must do the same whether or not it is being tested.',
};

/** An agent can put these right by itself. Any other finding stays until a person resolves it. */
const isForAgent = ({ checks, findings }: Assessment) => checks.some(fails) || findings.some(({ checkId }) => checkId);

/** What an agent needs to put the open findings right, or null if there are none. */
export async function describeFailures(db: Db, task: TaskRow) {
  const { checks, findings } = await assessTask(db, task);
  const parts: string[] = [];
  for (const finding of findings) {
    const standing = checks.find(({ result }) => result?.id === finding.id);
    const tests = standing?.result?.tests?.failures.map(({ name, message }) => `- ${name}: ${message}`) ?? [];
    const isHidden = standing?.result?.hasHiddenOutput;
    const output = isHidden ? '' : (await readOutput(db, task, finding.id)).slice(-OUTPUT_CHARACTERS).trim();
    const command = standing?.check.kind === 'command' ? [`$ ${subjectOf(standing.check)}`] : [];
    parts.push(
      [describeFinding(finding), ...tests, ...command, output, ADVICE[finding.cause]].filter(Boolean).join('\n'),
    );
  }
  if (parts.length === 0) return null;
  const opening =
    'Taskproof checked your work, and it is not done yet. Fix the cause; do not weaken the checks or the tests.';
  return [opening, ...parts].join('\n\n').slice(0, limits.promptCharacters).toWellFormed();
}

/** Sends a failure back while the task has fix attempts left. An attempt that changed nothing ends them. */
export async function sendBackIfAllowed(tx: Tx, task: TaskRow, { ranChecks }: { ranChecks: boolean }) {
  const { fixTree } = task;
  if (fixTree !== null) await updateTask(tx, task, { fixTree: null });
  if (!isActive(task.state) || isWaiting(task) || task.fixAttempts === 0 || task.blocker !== null) return;
  const chat = await leadChat(tx, task);
  const isIdle =
    chat?.session.state === 'waiting_for_input' &&
    !chat.session.queueWaits &&
    !(await hasQueued(chat)) &&
    !(await hasOpenQuestion(chat));
  if (!chat || !isIdle || !isForAgent(await assessTask(tx.db, task))) return;
  if (fixTree !== null && fixTree === task.tree) {
    return blockTask(tx, task, 'No progress: the agent was sent the failure, and changed nothing.');
  }
  const text = ranChecks && task.fixesSent < task.fixAttempts && (await describeFailures(tx.db, task));
  if (!text) return;
  await updateTask(tx, task, { fixesSent: task.fixesSent + 1, fixTree: task.tree });
  await enqueue(chat, { text, author: 'Taskproof', attachments: [] });
  await wake(chat);
}
