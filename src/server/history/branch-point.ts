import { and, asc, between, desc, eq, gt, inArray, lte, not, type SQL, sql } from 'drizzle-orm';
import { AppError } from '@/domain/error';
import type { MissingFiles } from '@/domain/history';
import { isKind, type MessageOf } from '@/domain/message';
import type { NoticeCode } from '@/domain/notice';
import { type Phrase, phrase } from '@/domain/phrase';
import type { Host } from '@/host/host';
import type { Db } from '../db/database';
import { messages, sessions } from '../db/schema/sessions';
import { snapshots } from '../db/schema/workspaces';
import type { SessionRow } from '../sessions/chat';
import { messageView } from '../sessions/transcript';
import type { SnapshotRow } from '../workspaces/snapshots';
import type { Checkout } from '../workspaces/workspace-row';

/** Where a copy of a chat leaves it: just before a person's message, or at the end of a turn. */
export interface BranchPoint {
  /** The message that begins the turn. */
  request: MessageOf<'user'>;
  side: 'before' | 'after';
  /** Of the last message that the copy takes. */
  lastPosition: number;
}

const isRequest = sql`${messages.body}->>'kind' = 'user'`;

/** At the end of a copy, these would tell of what came next in the original. */
const SEQUELS: NoticeCode[] = [
  'chat_replaced',
  'message_edited',
  'message_edited_files_kept',
  'history_rebuilt',
  'handed_over',
];
const isSequel = inArray(sql`coalesce(${messages.body}->>'code', '')`, SEQUELS);

async function findOne(db: Db, sessionId: string, where: SQL | undefined, order: SQL) {
  const inChat = and(eq(messages.sessionId, sessionId), where);
  const [row] = await db.select().from(messages).where(inChat).orderBy(order).limit(1);
  return row && messageView(row);
}

const findLast = (db: Db, sessionId: string, upTo: number, where: SQL) =>
  findOne(db, sessionId, and(lte(messages.position, upTo), where), desc(messages.position));

export const findLastRequest = (db: Db, sessionId: string, upTo: number) => findLast(db, sessionId, upTo, isRequest);

export const findLastNotice = (db: Db, sessionId: string, upTo: number, code: NoticeCode) =>
  findLast(db, sessionId, upTo, sql`${messages.body}->>'code' = ${code}`);

/** Without a position, the end of the latest turn. */
export async function findBranchPoint(db: Db, session: SessionRow, position?: number): Promise<BranchPoint> {
  if (session.seat || session.bounds) {
    const owner = session.seat ? phrase`a scheduled run` : phrase`a contract’s attempt`;
    throw new AppError('precondition', phrase`This chat belongs to ${owner}, so it cannot be edited or forked.`);
  }
  const upTo = position ?? session.lastPosition;
  if (upTo > session.lastPosition) throw new AppError('not_found', phrase`This chat has no message ${upTo}.`);
  const request = await findLastRequest(db, session.id, upTo);
  if (!request || !isKind(request, 'user')) {
    throw new AppError('precondition', phrase`Nothing had been sent to the agent by then. Pick a later message.`);
  }

  const side = request.position === position ? 'before' : 'after';
  const later = and(isRequest, gt(messages.position, request.position));
  const next = side === 'before' ? request : await findOne(db, session.id, later, asc(messages.position));
  // Neither side of a turn has its snapshot until the turn has ended.
  if (session.state === 'running' && request.position === session.turnPosition) {
    throw new AppError(
      'conflict',
      phrase`${session.agentName} is still working on that turn. Wait for it, or stop it.`,
    );
  }
  const last = await findLast(db, session.id, next ? next.position - 1 : session.lastPosition, not(isSequel));
  return { request, side, lastPosition: last?.position ?? 0 };
}

/** A copied turn has its snapshots under the chat in which it ran. Work after a turn has its own, further on. */
async function findTurnSnapshot(db: Db, chat: Pick<SessionRow, 'id' | 'projectId' | 'origin'>, point: BranchPoint) {
  const { position } = point.request;
  let ranIn: Pick<SessionRow, 'id' | 'origin'> | undefined = chat;
  while (ranIn?.origin && position <= ranIn.origin.lastPosition) {
    const { id, origin } = sessions;
    [ranIn] = await db.select({ id, origin }).from(sessions).where(eq(id, ranIn.origin.sessionId));
  }
  if (!ranIn) return undefined;
  const [snapshot] = await db
    .select()
    .from(snapshots)
    .where(
      and(
        eq(snapshots.projectId, chat.projectId),
        eq(snapshots.sessionId, ranIn.id),
        between(snapshots.turnPosition, position, point.side === 'before' ? position : point.lastPosition),
      ),
    )
    .orderBy(point.side === 'before' ? asc(snapshots.ordinal) : desc(snapshots.ordinal))
    .limit(1);
  return snapshot;
}

/** The snapshot that holds every repository's files at that point, or why there is none. */
export async function findFilesAt(
  { db, host }: { db: Db; host: Host },
  session: SessionRow,
  point: BranchPoint,
  checkouts: Checkout[],
): Promise<SnapshotRow | MissingFiles> {
  if (checkouts.length === 0) return 'no_repository';
  const snapshot = await findTurnSnapshot(db, session, point);
  if (!snapshot) return 'no_snapshot';
  for (const checkout of checkouts) {
    const state = stateIn(snapshot, checkout, point.side);
    const isKept = state && (await host.repositories.hasObjects(checkout.repository, [state.head, state.tree]));
    if (!isKept) return 'no_snapshot';
  }
  return snapshot;
}

export function stateIn({ trees }: SnapshotRow, { repositoryId }: Checkout, side: BranchPoint['side']) {
  const saved = trees[repositoryId];
  return saved?.positions ? { head: saved.positions[side].head, tree: saved[side] } : null;
}

const missingFilesText: Record<MissingFiles | 'own_checkout', Phrase> = {
  own_checkout: phrase`This task works in your own checkout, whose files Taskproof never replaces.`,
  no_repository: phrase`This task has no repository, so no snapshot holds its files as they were at that message.`,
  no_snapshot: phrase`No snapshot holds the files as they were at that message.`,
};

export const filesAreMissing = (why: keyof typeof missingFilesText) =>
  new AppError('precondition', phrase`${missingFilesText[why]} To go on all the same, use --keep-files.`);
