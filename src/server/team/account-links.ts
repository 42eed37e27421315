import { eq } from 'drizzle-orm';
import { type Actor, refuseToken, requireRole } from '@/domain/access';
import type { RecoverInput } from '@/domain/account-input';
import { AppError } from '@/domain/error';
import type { IssuedLink, ServerOrigins } from '@/domain/one-time-link';
import { phrase } from '@/domain/phrase';
import { type Db, only } from '../db/database';
import { members, tokens, users } from '../db/schema/team';
import type { EventLog } from '../live/event-log';
import { type Accounts, replacePassword } from './accounts';
import { addDevice } from './devices';
import { describeLink, issueLink, spendLink } from './links';
import { hashPassword } from './password';
import { requireTrustedChannel } from './projects';

export async function requireAccount(db: Db, userId: string) {
  const user = only(await db.select().from(users).where(eq(users.id, userId)));
  if (user.email !== null) return { ...user, email: user.email };
  throw new AppError(
    'precondition',
    phrase`The owner has no account yet. Open the link that the server printed when it started.`,
  );
}

/** The two ways into an account without its password: pairing a device, and recovery from the server's machine. */
export class AccountLinks {
  constructor(
    private readonly log: EventLog,
    private readonly accounts: Accounts,
    private readonly reach: () => ServerOrigins,
  ) {}

  describe(token: string) {
    return this.log.commit((tx) => describeLink(tx, token));
  }

  /**
   * A paired device acts as a browser in all of its person's projects, so each of them must trust the caller's channel.
   */
  async issuePairing(actor: Actor): Promise<IssuedLink> {
    requireRole(actor, 'viewer');
    const { userId, channel } = actor;
    refuseToken(actor, phrase`pair a device`);
    return this.log.commit(async (tx) => {
      await requireAccount(tx.db, userId);
      for (const { projectId } of await tx.db.select().from(members).where(eq(members.userId, userId))) {
        await requireTrustedChannel(tx.db, projectId, channel);
      }
      return { ...(await issueLink(tx, { kind: 'pairing', userId })), ...this.reach() };
    });
  }

  pair(token: string, userAgent: string) {
    return this.log.commit(async (tx) => addDevice(tx, (await spendLink(tx, token, 'pairing')).userId, userAgent));
  }

  /** An account spans projects, so a project's owner cannot take one over; whoever holds the data folder can. */
  async issueRecovery(actor: Actor, email: string | undefined) {
    requireRole(actor, 'owner');
    if (actor.channel !== 'cli')
      throw new AppError('forbidden', phrase`Run "taskproof recover" on the server’s machine.`);
    return this.log.commit(async (tx) => {
      const [user] = email
        ? await tx.db.select().from(users).where(eq(users.email, email))
        : [await requireAccount(tx.db, actor.userId)];
      if (!user)
        throw new AppError('not_found', phrase`Nobody has the email ${email ?? ''}. See "taskproof team list".`);
      const link = await issueLink(tx, { kind: 'recovery', userId: user.id });
      return { ...link, ...this.reach(), email: user.email };
    });
  }

  async recover({ token, password }: RecoverInput, userAgent: string) {
    const passwordHash = await hashPassword(password);
    return this.log.commit(async (tx) => {
      const { userId } = await spendLink(tx, token, 'recovery');
      await replacePassword(tx, userId, passwordHash);
      await tx.db.delete(tokens).where(eq(tokens.userId, userId));
      tx.raise('access_changed', { userId });
      this.accounts.attempts.forget((await requireAccount(tx.db, userId)).email);
      return addDevice(tx, userId, userAgent);
    });
  }
}
