import { and, asc, eq, isNull, ne } from 'drizzle-orm';
import type { Clock } from '@/common/clock';
import { digest, newSecret } from '@/common/secret';
import { type Actor, requireBrowser } from '@/domain/access';
import type { ChangePasswordInput, ClaimInput, SignInInput } from '@/domain/account-input';
import { AppError, atField } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import { type Db, only } from '../db/database';
import { devices, members, users } from '../db/schema/team';
import type { EventLog, Tx } from '../live/event-log';
import { addDevice, removeDevices } from './devices';
import { voidLinks } from './links';
import { publishPeople } from './members';
import { hashPassword, passwordMatches } from './password';
import { PasswordAttempts } from './password-attempts';

export const firstOwner = async (db: Db) => only(await db.select().from(users).orderBy(asc(users.createdAt)).limit(1));

/** Locks out whoever knew the old password: pairing codes are voided, and all but one device signed out. */
export async function replacePassword(tx: Tx, userId: string, passwordHash: string, keptDeviceId = '') {
  await tx.db.update(users).set({ passwordHash }).where(eq(users.id, userId));
  await voidLinks(tx.db, userId, 'pairing');
  await removeDevices(tx, and(eq(devices.userId, userId), ne(devices.id, keptDeviceId)));
}

async function announceName(tx: Tx, userId: string) {
  for (const { projectId } of await tx.db.select().from(members).where(eq(members.userId, userId))) {
    await publishPeople(tx, projectId);
  }
}

/** People's names and passwords. A method that signs a browser in returns the token for its cookie. */
export class Accounts {
  readonly attempts: PasswordAttempts;

  constructor(
    private readonly log: EventLog,
    clock: Clock,
  ) {
    this.attempts = new PasswordAttempts(clock);
  }

  async hasOwner() {
    return (await firstOwner(this.log.db)).passwordHash !== null;
  }

  async nameOf(userId = '') {
    return (await this.log.db.select().from(users).where(eq(users.id, userId)))[0]?.name ?? null;
  }

  /** A fresh token for the one-time link, which voids the last one; null once the owner has an account. */
  async issueClaimToken() {
    const { db } = this.log;
    const token = newSecret();
    const unclaimed = await db
      .update(users)
      .set({ claimTokenHash: digest(token) })
      .where(and(eq(users.id, (await firstOwner(db)).id), isNull(users.passwordHash)))
      .returning({ id: users.id });
    return unclaimed.length > 0 ? token : null;
  }

  /** `alongside` commits with the account or not at all, because the link works only once. */
  async claim({ token, name, email, password }: ClaimInput, userAgent: string, alongside?: (tx: Tx) => Promise<void>) {
    const passwordHash = await hashPassword(password);
    return this.log.commit(async (tx) => {
      const [owner] = await tx.db
        .update(users)
        .set({ name, email, passwordHash, claimTokenHash: null })
        .where(eq(users.claimTokenHash, digest(token)))
        .returning({ id: users.id });
      if (!owner) {
        throw new AppError(
          'unauthorized',
          phrase`This link was already used, or a newer one replaced it. Sign in, or use the link that the server printed last.`,
        );
      }
      await alongside?.(tx);
      await announceName(tx, owner.id);
      return addDevice(tx, owner.id, userAgent);
    });
  }

  async signIn({ email, password }: SignInInput, userAgent: string, address: string) {
    const user = await this.authenticate(email, password, address);
    return this.log.commit(async (tx) => {
      // The password may have been replaced while it was being checked.
      const [current] = await tx.db.select().from(users).where(eq(users.email, email)).for('share');
      if (!user || current?.passwordHash !== user.passwordHash) {
        throw new AppError('unauthorized', phrase`That email and password do not match. Try again.`);
      }
      return addDevice(tx, user.id, userAgent);
    });
  }

  rename(actor: Actor, name: string) {
    requireBrowser(actor);
    return this.log.commit(async (tx) => {
      await tx.db.update(users).set({ name }).where(eq(users.id, actor.userId));
      await announceName(tx, actor.userId);
      return { name };
    });
  }

  async changePassword(actor: Actor, { current, password }: ChangePasswordInput) {
    requireBrowser(actor);
    const { email } = only(await this.log.db.select().from(users).where(eq(users.id, actor.userId)));
    if (!(await this.authenticate(email ?? '', current, actor.deviceId ?? ''))) {
      throw atField('current', new AppError('validation', phrase`That is not your current password.`));
    }
    const passwordHash = await hashPassword(password);
    await this.log.commit((tx) => replacePassword(tx, actor.userId, passwordHash, actor.deviceId));
  }

  private async authenticate(email: string, password: string, source: string) {
    this.attempts.admit(email, source);
    const [user] = await this.log.db.select().from(users).where(eq(users.email, email));
    if (!(await passwordMatches(password, user?.passwordHash))) return undefined;
    this.attempts.forget(email);
    return user;
  }
}
