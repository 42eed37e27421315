import { and, desc, eq } from 'drizzle-orm';
import type { Clock } from '@/common/clock';
import { newId } from '@/common/id';
import { type Actor, refuseToken, requireRole } from '@/domain/access';
import type { JoinInput, NewAccount } from '@/domain/account-input';
import { AppError, atField } from '@/domain/error';
import { limits } from '@/domain/limits';
import type { ServerOrigins } from '@/domain/one-time-link';
import { phrase } from '@/domain/phrase';
import type { InviteInput } from '@/domain/team-input';
import { links, members, users } from '../db/schema/team';
import type { EventLog, Tx } from '../live/event-log';
import { requireAccount } from './account-links';
import { addDevice } from './devices';
import { issueLink, isUsable, spendLink } from './links';
import { beginMembershipChange, publishPeople } from './members';
import { hashPassword } from './password';

async function addUser({ db, now }: Tx, { name, email }: NewAccount, passwordHash: string) {
  const [user] = await db
    .insert(users)
    .values({ id: newId('user'), name, email, passwordHash, createdAt: now })
    .onConflictDoNothing()
    .returning();
  if (!user)
    throw atField(
      'email',
      new AppError('conflict', phrase`${email} already has an account. Sign in, then open this link again.`),
    );
  return user.id;
}

/** Links that each let one person into a project. */
export class Invitations {
  constructor(
    private readonly log: EventLog,
    private readonly clock: Clock,
    private readonly reach: () => ServerOrigins,
  ) {}

  async list(actor: Actor) {
    requireRole(actor, 'owner');
    const rows = await this.log.db
      .select()
      .from(links)
      .where(and(eq(links.projectId, actor.projectId), isUsable(this.clock.now())))
      .orderBy(desc(links.createdAt))
      .limit(limits.largestPage);
    return rows.map(({ id, role, note, expiresAt }) => ({ id, role, note, expiresAt: expiresAt.toISOString() }));
  }

  create(actor: Actor, input: InviteInput) {
    requireRole(actor, 'owner');
    const { projectId, userId } = actor;
    return this.log.commit(async (tx) => {
      await beginMembershipChange(tx, actor, 'owner');
      await requireAccount(tx.db, userId);
      const link = await issueLink(tx, { ...input, kind: 'invitation', projectId, userId });
      return { ...link, ...this.reach(), role: input.role };
    });
  }

  async revoke(actor: Actor, id: string) {
    requireRole(actor, 'owner');
    refuseToken(actor, phrase`withdraw an invitation`);
    const revoked = await this.log.db
      .delete(links)
      .where(and(eq(links.id, id), eq(links.projectId, actor.projectId), isUsable(this.clock.now())))
      .returning();
    if (revoked.length === 0) throw new AppError('not_found', phrase`There is no open invitation ${id}.`);
    return { id };
  }

  /** A refusal leaves the link unused. A new account comes back with its cookie's token. */
  async accept({ token, account }: JoinInput, browser: { userId: string | undefined; userAgent: string }) {
    const passwordHash = account ? await hashPassword(account.password) : '';
    return this.log.commit(async (tx) => {
      const { projectId, role } = await spendLink(tx, token, 'invitation');
      const userId = account ? await addUser(tx, account, passwordHash) : browser.userId;
      if (!userId || !projectId) throw new AppError('unauthorized', phrase`Sign in first, or create an account.`);
      const added = await tx.db.insert(members).values({ projectId, userId, role }).onConflictDoNothing().returning();
      if (added.length === 0)
        throw new AppError('conflict', phrase`You are already in this project. Pass the link on.`);
      await publishPeople(tx, projectId);
      return { projectId, cookie: account && (await addDevice(tx, userId, browser.userAgent)) };
    });
  }
}
