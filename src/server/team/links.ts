import { and, eq, gt, isNull, lte } from 'drizzle-orm';
import { newId } from '@/common/id';
import { digest, newSecret } from '@/common/secret';
import { AppError } from '@/domain/error';
import { limits } from '@/domain/limits';
import type { LinkKind, LinkOffer } from '@/domain/one-time-link';
import { phrase } from '@/domain/phrase';
import type { Db } from '../db/database';
import { links, projects, users } from '../db/schema/team';
import type { Tx } from '../live/event-log';

const MINUTE_MS = 60_000;
/** How long an expired link is kept, so that opening it can still say why it does not work. */
const REMEMBERED_MS = 30 * 24 * 60 * MINUTE_MS;

const kinds = {
  invitation: {
    minutes: limits.invitationDays * 24 * 60,
    noun: phrase`invitation`,
    remedy: phrase`Ask an owner for a new one.`,
  },
  pairing: { minutes: limits.linkMinutes, noun: phrase`pairing code`, remedy: phrase`Show a new one, and scan that.` },
  recovery: { minutes: limits.linkMinutes, noun: phrase`link`, remedy: phrase`Run "taskproof recover" again.` },
};

export const isUsable = (now: Date) => and(isNull(links.usedAt), gt(links.expiresAt, now));

/** The token is in the result alone; only its hash is stored. A person has one pairing code or recovery link at a time. */
export async function issueLink(
  { db, now }: Tx,
  link: Pick<typeof links.$inferInsert, 'kind' | 'userId' | 'projectId' | 'role' | 'note'>,
) {
  const id = newId('link');
  const token = newSecret();
  const expiresAt = new Date(now.getTime() + kinds[link.kind].minutes * MINUTE_MS);
  await db.delete(links).where(lte(links.expiresAt, new Date(now.getTime() - REMEMBERED_MS)));
  if (link.kind !== 'invitation') await voidLinks(db, link.userId, link.kind);
  await db.insert(links).values({ ...link, id, tokenHash: digest(token), createdAt: now, expiresAt });
  return { id, token, expiresAt: expiresAt.toISOString() };
}

export const voidLinks = (db: Db, userId: string, kind: LinkKind) =>
  db.delete(links).where(and(eq(links.userId, userId), eq(links.kind, kind), isNull(links.usedAt)));

async function lockUsable({ db, now }: Tx, token: string, kind?: LinkKind) {
  const [link] = await db
    .select()
    .from(links)
    .where(and(eq(links.tokenHash, digest(token)), kind && eq(links.kind, kind)))
    .for('update');
  if (!link) {
    throw new AppError(
      'unauthorized',
      phrase`This link is not valid. It was withdrawn or replaced, or copied only in part.`,
    );
  }
  const { noun, remedy } = kinds[link.kind];
  if (link.usedAt) throw new AppError('unauthorized', phrase`This ${noun} has already been used. ${remedy}`);
  if (link.expiresAt <= now) throw new AppError('unauthorized', phrase`This ${noun} has expired. ${remedy}`);
  return link;
}

export async function spendLink(tx: Tx, token: string, kind: LinkKind) {
  const link = await lockUsable(tx, token, kind);
  await tx.db.update(links).set({ usedAt: tx.now }).where(eq(links.id, link.id));
  return link;
}

export async function describeLink(tx: Tx, token: string): Promise<LinkOffer> {
  const { kind, userId, projectId, role } = await lockUsable(tx, token);
  const [{ name = '', project = '' } = {}] = await tx.db
    .select({ name: users.name, project: projects.name })
    .from(users)
    .leftJoin(projects, eq(projects.id, projectId ?? ''))
    .where(eq(users.id, userId));
  return kind === 'invitation' ? { kind, name, project: project ?? '', role } : { kind, name };
}
