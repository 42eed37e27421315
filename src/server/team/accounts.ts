import { and, asc, eq, gt, isNull } from 'drizzle-orm';
import type { ClaimInput, SignInInput } from '@/domain/account-input';
import { AppError } from '@/domain/error';
import type { Clock } from '../clock';
import { type Db, only } from '../db/database';
import { signIns, users } from '../db/schema/team';
import { digest, newSecret } from '../secret';
import { hashPassword, passwordMatches } from './password';

export const SIGN_IN_SECONDS = 90 * 24 * 60 * 60;

export class Accounts {
  /** Grows whenever a name or a role changes. */
  revision = 0;

  constructor(
    private readonly db: Db,
    private readonly clock: Clock,
  ) {}

  /** Whom the local token acts as. */
  async firstOwner() {
    return only(await this.db.select().from(users).orderBy(asc(users.createdAt)).limit(1));
  }

  /** A fresh token for the one-time link, which voids the last one; null once the owner has an account. */
  async issueClaimToken() {
    const token = newSecret();
    const unclaimed = await this.db
      .update(users)
      .set({ claimTokenHash: digest(token) })
      .where(and(eq(users.id, (await this.firstOwner()).id), isNull(users.passwordHash)))
      .returning({ id: users.id });
    return unclaimed.length > 0 ? token : null;
  }

  /** Uses up the link, and returns a cookie token. */
  async claim({ token, name, email, password }: ClaimInput) {
    const [owner] = await this.db
      .update(users)
      .set({ name, email, passwordHash: await hashPassword(password), claimTokenHash: null })
      .where(eq(users.claimTokenHash, digest(token)))
      .returning({ id: users.id });
    if (!owner) {
      throw new AppError(
        'unauthorized',
        'This link was already used, or a newer one replaced it. Sign in, or use the link that the server printed last.',
      );
    }
    this.revision++;
    return this.startSignIn(owner.id);
  }

  async signIn({ email, password }: SignInInput) {
    const [user] = await this.db.select().from(users).where(eq(users.email, email));
    if (!(await passwordMatches(password, user?.passwordHash)) || !user) {
      throw new AppError('unauthorized', 'That email and password do not match. Try again.');
    }
    return this.startSignIn(user.id);
  }

  async signOut(token: string) {
    await this.db.delete(signIns).where(eq(signIns.tokenHash, digest(token)));
  }

  async signedInUserId(token: string) {
    const [signIn] = await this.db
      .select({ userId: signIns.userId })
      .from(signIns)
      .where(and(eq(signIns.tokenHash, digest(token)), gt(signIns.expiresAt, this.clock.now())));
    return signIn?.userId;
  }

  private async startSignIn(userId: string) {
    const token = newSecret();
    const createdAt = this.clock.now();
    const expiresAt = new Date(createdAt.getTime() + SIGN_IN_SECONDS * 1000);
    await this.db.insert(signIns).values({ tokenHash: digest(token), userId, createdAt, expiresAt });
    return token;
  }
}
