import { and, eq } from 'drizzle-orm';
import { newId } from '@/common/id';
import { ofKind } from '@/domain/evidence';
import { judge } from '@/domain/gate';
import { latestChange } from '@/domain/receipt';
import type { Cause } from '@/domain/transition';
import type { Db } from '../db/database';
import { sessions } from '../db/schema/sessions';
import { tasks } from '../db/schema/tasks';
import { assessTask } from '../evidence/evidence';
import type { Tx } from '../live/event-log';
import { readSettings, requireTrustedChannel } from '../team/projects';
import { approvalOf } from './required-approval';
import { isWorking } from './session-conditions';
import { followsRace, hasRuns, refuseObserved, type TaskRow, updateTask } from './task-row';

export const agentWorksOn = async (db: Db, taskId: string) =>
  (await db.$count(sessions, and(eq(sessions.taskId, taskId), isWorking))) > 0 ||
  (await db.$count(tasks, and(eq(tasks.id, taskId), eq(tasks.runsAttempt, true)))) > 0;

/** Gathers what `judge` needs to know, and returns its verdict on a move to the completing step. */
export async function askGate({ db }: Tx, task: TaskRow, { by, override, isFresh = false }: Cause) {
  if (followsRace(task)) return { passes: false, reason: 'proof' } as const;
  const assessment = await assessTask(db, task);
  const { evidence, checks } = assessment;
  if (by.kind === 'person' && !isFresh && (override || checks.length === 0)) {
    await requireTrustedChannel(db, task.projectId, by.channel);
  }
  const changedFiles = (latestChange(evidence)?.files ?? 0) > 0;
  const madeArtifact = ofKind(evidence, 'artifact').some(({ isNew }) => isNew);
  const settings = await readSettings(db, task.projectId);
  const isRun = hasRuns(task);
  const verdict = judge({
    assessment,
    isFresh,
    approval: await approvalOf(db, task, settings),
    byPerson: by.kind === 'person',
    overrides: override !== undefined,
    hasUnseenWork: task.proofDue?.stage === 'tree',
    agentWorks: await agentWorksOn(db, task.id),
    // In a borrowed workspace a change may be the parent's.
    acceptedChange: settings.acceptsObservedChange && (madeArtifact || (changedFiles && !task.borrowsWorkspace)),
    isUntouched: !changedFiles && !madeArtifact && !isRun && checks.every(({ check }) => check.kind === 'command'),
  });
  // An untrusted channel may request a move that checks will decide. If those checks have since been removed, the move
  // must not turn into a sign-off.
  const isUntrusted = by.kind === 'person' && by.channel !== 'browser' && settings.decidesInBrowserOnly;
  return verdict.passes && verdict.basis === 'sign_off' && isUntrusted
    ? ({ passes: false, reason: 'sign_off' } as const)
    : verdict;
}

/** After this commit, the task's files are read and its due checks run. With `rerun`, every check is due. */
export async function requestProof(tx: Tx, task: TaskRow, { rerun = false } = {}) {
  refuseObserved(task);
  const isRerunPending = task.proofDue?.stage === 'tree' && task.proofDue.rerun;
  await updateTask(tx, task, { proofDue: { ticket: newId('ticket'), stage: 'tree', rerun: rerun || isRerunPending } });
  tx.raise('proof_due', { taskId: task.id });
}
