import { and, eq, inArray, lte, min } from 'drizzle-orm';
import type { Logger } from 'pino';
import { Alarm, type Clock } from '@/common/clock';
import { newId } from '@/common/id';
import { KeyedQueue } from '@/common/keyed-queue';
import type { ApprovalOutcome } from '@/domain/control';
import type { DecideApprovalInput } from '@/domain/control-input';
import { AppError } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import { approvalOutcomes, approvals, contractAttempts } from '../db/schema/control';
import type { EventLog } from '../live/event-log';
import { requireTrustedChannel } from '../team/projects';
import { applyToAttempt, isUnfinished, type LockedAttempt, tryLockAttempt, updateAttempt } from './attempt-row';
import type { Author } from './records';

const RETRY_MS = 1000;

export async function requestApproval(locked: LockedAttempt, seconds: number, author: Author) {
  const { tx, attempt } = locked;
  await expireIfDue(locked);
  if (attempt.approval === 'requested') return;
  if (!(await applyToAttempt(locked, { type: 'request' }, author)))
    throw new AppError('conflict', phrase`${whyNotOpen(locked)} It takes no new approval.`);
  const approvalId = newId('approval');
  await tx.db.insert(approvals).values({
    id: approvalId,
    projectId: attempt.projectId,
    attemptId: attempt.id,
    requestedBy: author.person.name,
    createdAt: tx.now,
    expiresAt: new Date(tx.now.getTime() + seconds * 1000),
  });
  await updateAttempt(locked, { approvalId });
  tx.raise('approval_requested', {});
}

/** Approving, consuming the approval and releasing the attempt are this one change. */
export async function decideApproval(
  locked: LockedAttempt,
  { id, decision, note }: DecideApprovalInput,
  author: Author,
) {
  const { tx, attempt } = locked;
  await requireTrustedChannel(tx.db, attempt.projectId, author.person.channel);
  const isSuperseded = id.startsWith('approval_') && id !== attempt.approvalId;
  if (isSuperseded || (await expireIfDue(locked))) throw expired();
  if (!(await applyToAttempt(locked, { type: decision }, author))) throw new AppError('conflict', whyNotOpen(locked));
  await settleApproval(locked, decision === 'approve' ? 'consumed' : 'rejected', author, note);
  if (decision === 'approve') await applyToAttempt(locked, { type: 'consume' }, author);
  const action = decision === 'approve' ? 'approved' : 'rejected';
  tx.raise('person_acted', { person: author.person, taskId: attempt.taskId, action, subject: note });
}

const expired = () => new AppError('conflict', phrase`That approval has expired. Request a new one.`);

function whyNotOpen({ attempt: { stage, approval, approvalId } }: LockedAttempt) {
  if (stage !== 'planned')
    return stage === 'ended' ? phrase`The attempt has ended.` : phrase`The attempt is already running.`;
  if (approval === 'consumed') return phrase`The attempt is already approved.`;
  if (approval === 'rejected') return phrase`The attempt was rejected. Retry it to ask again.`;
  return approvalId ? expired().phrase : phrase`No approval was requested for the attempt. Request one first.`;
}

export async function settleApproval(
  { tx, attempt }: LockedAttempt,
  outcome: ApprovalOutcome,
  author?: Author,
  note = '',
) {
  const { approvalId, projectId } = attempt;
  const { name: by, channel } = author?.person ?? {};
  if (approvalId) await tx.db.insert(approvalOutcomes).values({ approvalId, projectId, outcome, by, channel, note });
}

/** An approval that was given lapses too, if the attempt has not been launched in time. */
export async function expireIfDue(locked: LockedAttempt) {
  const { tx, attempt } = locked;
  const wasOpen = attempt.approval === 'requested';
  const isDue = and(eq(approvals.id, attempt.approvalId ?? ''), lte(approvals.expiresAt, tx.now));
  if ((await tx.db.$count(approvals, isDue)) === 0 || !(await applyToAttempt(locked, { type: 'expire' }))) return false;
  if (wasOpen) await settleApproval(locked, 'expired');
  return true;
}

/** Takes approvals off the screen as they expire. Deciding and launching look at the time for themselves. */
export class ApprovalExpiry {
  private readonly alarm: Alarm;
  private readonly lane = new KeyedQueue();
  private isClosed = false;

  constructor(private readonly deps: { log: EventLog; clock: Clock; logger: Logger }) {
    this.alarm = new Alarm(deps.clock);
    deps.log.after('approval_requested', () => this.sweep());
  }

  sweep() {
    if (this.isClosed) return;
    this.lane
      .run('sweep', () => this.expireDue())
      .catch((error) => {
        this.deps.logger.error({ err: error }, 'Could not expire approvals');
        this.alarm.set(RETRY_MS, () => this.sweep());
      });
  }

  async close() {
    this.isClosed = true;
    await this.lane.drain();
    this.alarm.clear();
  }

  private async expireDue() {
    const { log, clock } = this.deps;
    const { id, taskId, stage, approval, approvalId } = contractAttempts;
    const canExpire = and(isUnfinished, eq(stage, 'planned'), inArray(approval, ['requested', 'consumed']));
    const due = await log.db
      .select({ id, taskId })
      .from(contractAttempts)
      .innerJoin(approvals, eq(approvals.id, approvalId))
      .where(and(canExpire, lte(approvals.expiresAt, clock.now())));
    for (const attempt of due) {
      await log.commit(async (tx) => {
        const locked = await tryLockAttempt(tx, attempt);
        if (locked) await expireIfDue(locked);
      });
    }
    const [next] = await log.db
      .select({ at: min(approvals.expiresAt) })
      .from(contractAttempts)
      .innerJoin(approvals, eq(approvals.id, approvalId))
      .where(canExpire);
    if (next?.at) this.alarm.set(Math.max(0, next.at.getTime() - clock.now().getTime()), () => this.sweep());
  }
}
