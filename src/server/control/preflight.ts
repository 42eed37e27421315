import { isDeepStrictEqual } from 'node:util';
import { and, eq } from 'drizzle-orm';
import { type AttemptEnding, canLaunch } from '@/domain/attempt-lifecycle';
import { AppError } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import { isWaiting } from '@/domain/task';
import { contractAttempts } from '../db/schema/control';
import { listChecks } from '../evidence/checks';
import { agentWorksOn } from '../tasks/gate';
import { lockServer } from '../team/projects';
import { expireIfDue } from './approvals';
import { isUnderWay, type LockedAttempt } from './attempt-row';
import { currentAgent } from './freeze';
import { refuseClosedTask } from './plan';
import { findRegisteredWorkspace } from './registry';

/** Refusals that leave the attempt as it is: it may launch later. */
export async function requireReady(locked: LockedAttempt) {
  const { tx, task, attempt } = locked;
  await expireIfDue(locked);
  if (attempt.stage !== 'planned')
    throw new AppError('conflict', phrase`The attempt was already launched or ended. Retry makes a new one.`);
  if (!canLaunch(attempt)) throw new AppError('precondition', whyHeld(locked));
  refuseClosedTask(task);
  if (isWaiting(task))
    throw new AppError('precondition', phrase`The task is waiting for another task, or for a free slot.`);
  if (await agentWorksOn(tx.db, task.id))
    throw new AppError('conflict', phrase`An agent is working on this task. Wait for it, or stop it.`);
}

function whyHeld({ attempt: { approval, approvalId } }: LockedAttempt) {
  if (approval === 'rejected')
    return phrase`The attempt is on policy hold: its approval was rejected. Retry it to ask again.`;
  if (approval !== 'needed') return phrase`The attempt is awaiting approval. Decide that first.`;
  return approvalId
    ? phrase`The attempt’s approval has expired. Request a new one.`
    : phrase`An attempt that may write needs an approval. Request one first.`;
}

/** Only readers share a directory, whatever their projects: a writer's changes would be blamed on them. */
export async function requireFreeFolder({ tx, attempt }: LockedAttempt, folder: string) {
  await lockServer(tx);
  const others = await tx.db
    .select({ id: contractAttempts.id, projectId: contractAttempts.projectId, terms: contractAttempts.terms })
    .from(contractAttempts)
    .where(and(isUnderWay, eq(contractAttempts.place, folder)));
  const rival = others.find(({ terms }) => terms.mode !== 'read_only' || attempt.terms.mode !== 'read_only');
  if (!rival) return;
  if (rival.projectId !== attempt.projectId)
    throw new AppError('conflict', phrase`Another project is running an attempt in that directory. Wait for it.`);
  throw new AppError('conflict', phrase`${rival.id} is running in that workspace. Wait for it, or cancel it.`);
}

/** What is no longer as the attempt froze it. Such an attempt can never launch. */
export async function findDrift({ tx: { db }, task, attempt }: LockedAttempt): Promise<AttemptEnding | null> {
  const { projectId, terms, frozen } = attempt;
  if (!isDeepStrictEqual((await currentAgent(db, projectId, terms.agentId))?.agent, frozen.agent))
    return 'agent_changed';
  if (terms.workspaceId && (await findRegisteredWorkspace(db, projectId, terms.workspaceId))?.root !== frozen.root)
    return 'workspace_changed';
  const checkIds = new Set((await listChecks(db, task)).map(({ id }) => id));
  return frozen.checks.every(({ id }) => checkIds.has(id)) ? null : 'checks_changed';
}
