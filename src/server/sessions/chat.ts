import { and, asc, eq } from 'drizzle-orm';
import { newId } from '@/common/id';
import { AppError, noSuchSession, noSuchTask } from '@/domain/error';
import { refuseProvingTask } from '@/domain/intake';
import { phrase } from '@/domain/phrase';
import { pickSession, type RunRole, type Session } from '@/domain/session';
import type { ChatAddress } from '@/domain/session-input';
import { advance, drivesWorkflow, type LifecycleEvent, newLifecycle } from '@/domain/session-lifecycle';
import { policyOf } from '@/domain/session-policy';
import { isAtGate } from '@/domain/task';
import { type Db, only } from '../db/database';
import { sessions } from '../db/schema/sessions';
import { tasks } from '../db/schema/tasks';
import type { Tx } from '../live/event-log';
import { chatStream } from '../live/stream';
import { requestProof } from '../tasks/gate';
import { refuseChatOutsideRace } from '../tasks/race-guards';
import { publishTask, refuseObserved, type TaskRow, taskIn, tryLockTask } from '../tasks/task-row';
import { joinPieces } from './message-pieces';

export type SessionRow = typeof sessions.$inferSelect;

/** A session and its task, locked within one change. Writes keep both rows up to date. */
export interface Chat {
  tx: Tx;
  task: TaskRow;
  session: SessionRow;
}

/** Names one runtime of one session. */
export type Claim = Pick<SessionRow, 'id' | 'projectId' | 'taskId' | 'generation'>;

/** An agent's start counts as part of the turn that it starts for. */
export const currentTurn = ({ state, turns }: SessionRow) => (state === 'starting' ? turns + 1 : turns);

export function sessionView(session: SessionRow): Session {
  const { id, taskId, agentId, agentName, state, hasRuntime, stopping, silent, followUp, controls, context } = session;
  return {
    id,
    taskId,
    agentId,
    agentName,
    state,
    hasRuntime,
    resuming: state === 'starting' && session.claimedFrom === 'completed',
    turn: currentTurn(session),
    stopping,
    silent,
    queueWaits: session.queueWaits,
    worksAfterTurn: session.worksAfterTurn,
    hasBackgroundWork: session.hasBackgroundWork,
    planFirst: session.planFirst,
    followUp,
    controls,
    context,
  };
}

export const listSessions = (db: Db, taskId: string) =>
  db.select().from(sessions).where(eq(sessions.taskId, taskId)).orderBy(asc(sessions.ordinal));

/** The session that an address names, or undefined if the task has none yet. */
export async function findSession(db: Db, projectId: string, { taskId, sessionId }: ChatAddress) {
  const [task] = await db.select({ primaryId: tasks.primarySessionId }).from(tasks).where(taskIn(projectId, taskId));
  if (!task) throw noSuchTask(taskId);
  const all = await listSessions(db, taskId);
  if (!sessionId)
    return pickSession(all.map((row) => ({ row, state: row.state, primary: row.id === task.primaryId })))?.row;
  const pinned = all.find(({ id }) => id === sessionId);
  if (!pinned) throw noSuchSession(taskId, sessionId);
  return pinned;
}

export async function requireSession(db: Db, projectId: string, address: ChatAddress) {
  const session = await findSession(db, projectId, address);
  if (!session) throw new AppError('precondition', phrase`This task has no chat yet. Send a message to start one.`);
  return session;
}

export async function drivesTask(db: Db, sessionId: string, task: TaskRow) {
  return drivesWorkflow(await requireSession(db, task.projectId, { taskId: task.id, sessionId }), task);
}

/** The chat, if the claim still holds. Everything that a runtime stores passes this guard. */
export async function lockClaimed(tx: Tx, claim: Claim, options?: { mayMove: boolean }): Promise<Chat | null> {
  const task = await tryLockTask(tx, claim.taskId, options);
  const [session] = await tx.db
    .select()
    .from(sessions)
    .where(and(eq(sessions.id, claim.id), eq(sessions.generation, claim.generation)));
  return task && session ? { tx, task, session } : null;
}

/** Who a session is: an agent, and what a step's profile sets apart from that agent's own settings. */
export type Profile = Pick<SessionRow, 'agentId' | 'agentName' | 'variant' | 'model' | 'mode'>;

export async function createChat(tx: Tx, task: TaskRow, profile: Profile & { seat?: RunRole }): Promise<Chat> {
  refuseObserved(task);
  refuseProvingTask(task, phrase`has no agent`);
  await refuseChatOutsideRace(tx.db, task, profile.agentId);
  const { id: taskId, projectId } = task;
  const row = {
    ...newLifecycle,
    id: newId('session'),
    projectId,
    taskId,
    ...profile,
    createdAt: tx.now,
  };
  publishTask(tx, taskId);
  return { tx, task, session: only(await tx.db.insert(sessions).values(row).returning()) };
}

export async function updateSession({ tx, session }: Chat, fields: Partial<SessionRow>) {
  Object.assign(session, fields);
  await tx.db.update(sessions).set(fields).where(eq(sessions.id, session.id));
  tx.beforeCommit(`session ${session.id}`, async () => {
    tx.emit(chatStream(session), { type: 'session.put', session: sessionView(session) });
  });
}

/** Has an entrant's race advanced after a change that does not publish the task, such as spending or silence. */
export function markRaceDue({ tx, task }: Chat) {
  if (task.entrantOfId) tx.raise('race_due', { raceId: task.entrantOfId });
}

/** The only way that a session's state changes. Returns false if the event does not apply. */
export async function applyEvent(chat: Chat, event: LifecycleEvent) {
  const { tx, task, session } = chat;
  const next = advance(session, event, task.state);
  const stateBefore = session.state;
  if (!next) return false;
  const { state, generation, hasRuntime, claimedFrom, stopping, followUp } = next;
  // The runtime's writer can no longer join the pieces of text: its claim ends here, or ended with a crash.
  if (generation !== session.generation) await joinPieces(tx.db, session.id);
  const policy = policyOf(session);
  // An agent's token ends with its generation. A coordinator's only loses its power, so that it is told why.
  const tokenHash = generation === session.generation || policy.coordinatedRunId ? session.tokenHash : null;
  await updateSession(chat, {
    state,
    generation,
    hasRuntime,
    claimedFrom,
    stopping,
    followUp,
    tokenHash,
    silent: false,
    worksAfterTurn: session.worksAfterTurn && state === 'running',
    hasBackgroundWork: session.hasBackgroundWork && generation === session.generation,
  });
  publishTask(tx, task.id);
  // Checks were deferred while the agent started, so they are due now, even if that start came to nothing.
  const isOwed = stateBefore === 'running' || (stateBefore === 'starting' && (task.proof.checks > 0 || isAtGate(task)));
  // A run's work is checked once, when the run is over.
  const isMidRun = policy.run !== null;
  if (isOwed && state !== stateBefore && !task.archived && !isMidRun) await requestProof(tx, task);
  tx.raise('session_changed', { sessionId: session.id });
  return true;
}
