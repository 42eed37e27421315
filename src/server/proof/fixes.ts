import { type Assessment, fails } from '@/domain/assessment';
import { subjectOf } from '@/domain/check';
import { describeFinding, type FindingCause } from '@/domain/evidence';
import { type ForgeResult, isForgeResult } from '@/domain/forge-results';
import { limits } from '@/domain/limits';
import type { Assessed } from '@/domain/proof-summary';
import { isActive, isWaiting } from '@/domain/task';
import type { Db } from '../db/database';
import { assessTask, readOutput } from '../evidence/evidence';
import type { Tx } from '../live/event-log';
import { leadChat } from '../sessions/handoff';
import { enqueue, hasQueued } from '../sessions/queue';
import { hasOpenQuestion } from '../sessions/step-triggers';
import { wake } from '../sessions/turns';
import { agentWorksOn } from '../tasks/gate';
import { type TaskRow, updateTask } from '../tasks/task-row';
import { blockTask } from '../tasks/transition';
import { describeCiFailure, markCiFailuresSent, unsentCiFailures } from './ci-failures';

const OUTPUT_CHARACTERS = 4000;

const ADVICE: Partial<Record<FindingCause, string>> = {
  old_tests_fail:
    'Put those tests back as they were, and make the code pass them. If the task is meant to change what they expect, say so and leave it: a person decides.',
  tests_missing:
    'Make those tests run again. If the task is meant to remove them, say so and leave it: a person decides.',
  test_aware_code: 'The code must do the same whether or not it is being tested.',
};

/** An agent can put these right by itself. Any other finding stays until a person resolves it. */
const hasFailedChecks = ({ checks, findings }: Assessment) =>
  checks.some((standing) => fails(standing) && !standing.result?.forgeRunId) || findings.some(({ checkId }) => checkId);

const openCiFailures = ({ findings, evidence }: Assessed) =>
  evidence.filter(isForgeResult).filter((result) => findings.some(({ id }) => id === result.id));

/** What an agent needs to put the open findings and CI's failures right, or null if there are none. */
export async function gatherFailures(db: Db, task: TaskRow) {
  const assessed = await assessTask(db, task);
  return wordFailures(db, task, assessed, await unsentCiFailures(db, task, assessed.evidence));
}

async function wordFailures(db: Db, task: TaskRow, assessed: Assessed, unsent: ForgeResult[]) {
  const { checks, findings } = assessed;
  const inCi = [...new Set([...openCiFailures(assessed), ...unsent])];
  const parts: string[] = [];
  for (const finding of findings.filter(({ id }) => !inCi.some((failure) => failure.id === id))) {
    const standing = checks.find(({ result }) => result?.id === finding.id);
    const tests = standing?.result?.tests?.failures.map(({ name, message }) => `- ${name}: ${message}`) ?? [];
    const isHidden = standing?.result?.hasHiddenOutput;
    const output = isHidden ? '' : (await readOutput(db, task, finding.id)).slice(-OUTPUT_CHARACTERS).trim();
    const command = standing?.check.kind === 'command' ? [`$ ${subjectOf(standing.check)}`] : [];
    parts.push(
      [describeFinding(finding), ...tests, ...command, output, ADVICE[finding.cause]].filter(Boolean).join('\n'),
    );
  }
  for (const failure of inCi) parts.push(await describeCiFailure(db, task, failure, inCi.length));
  if (parts.length === 0) return null;
  const opening =
    'Taskproof checked your work, and it is not done yet. Fix the cause; do not weaken the checks or the tests.';
  return { text: [opening, ...parts].join('\n\n').slice(0, limits.promptCharacters).toWellFormed(), inCi };
}

export const describeFailures = async (db: Db, task: TaskRow) => (await gatherFailures(db, task))?.text ?? null;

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
  if (!chat || !isIdle) return;
  const assessed = await assessTask(tx.db, task);
  const unsent = await unsentCiFailures(tx.db, task, assessed.evidence);
  const isNewInCi = unsent.length > 0;
  const stillFails = hasFailedChecks(assessed) || openCiFailures(assessed).length > 0;
  if (stillFails && !isNewInCi && fixTree !== null && fixTree === task.tree) {
    return blockTask(tx, task, 'No progress: the agent was sent the failure, and changed nothing.');
  }
  const hasNews = isNewInCi || (ranChecks && hasFailedChecks(assessed));
  const failures = hasNews && task.fixesSent < task.fixAttempts && (await wordFailures(tx.db, task, assessed, unsent));
  if (!failures) return;
  await updateTask(tx, task, { fixesSent: task.fixesSent + 1, fixTree: task.tree });
  await markCiFailuresSent(tx, task, failures.inCi);
  if (failures.inCi.length > 0) tx.raise('ci_failure_sent', { taskId: task.id });
  await enqueue(chat, { text: failures.text, author: 'Taskproof', attachments: [] });
  await wake(chat);
}

/** For a failure that comes from a forge. Checks that are due end by sending it, as do those after a turn under way. */
export async function sendCiFailureIfAllowed(tx: Tx, task: TaskRow) {
  if (task.archived || task.proofDue?.stage === 'tree' || (await agentWorksOn(tx.db, task.id))) return;
  await sendBackIfAllowed(tx, task, { ranChecks: false });
}
