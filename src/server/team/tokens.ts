import { and, asc, eq, isNull } from 'drizzle-orm';
import type { Clock } from '@/common/clock';
import { newId } from '@/common/id';
import { digest, newSecret } from '@/common/secret';
import { type Actor, refuseToken, requireRole } from '@/domain/access';
import { AppError } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import { tokens } from '../db/schema/team';
import type { EventLog } from '../live/event-log';

/** A `ci` token can only post to `/v1/evidence`, and owners manage those. A `personal` one acts as whoever made it. */
export class Tokens {
  constructor(
    private readonly log: EventLog,
    private readonly clock: Clock,
    private readonly kind: 'ci' | 'personal',
  ) {}

  async list(actor: Actor) {
    const rows = await this.log.db.select().from(tokens).where(this.heldBy(actor).where).orderBy(asc(tokens.createdAt));
    return rows.map(({ id, name, createdAt }) => ({ id, name, createdAt: createdAt.toISOString() }));
  }

  /** The token is in this reply alone; only its hash is stored. */
  async create(actor: Actor, name: string) {
    requireRole(actor, 'viewer');
    refuseToken(actor, phrase`make another`);
    const { projectId, userId } = this.heldBy(actor);
    const id = newId('token');
    const token = newSecret();
    await this.log.db
      .insert(tokens)
      .values({ id, name, projectId, userId, tokenHash: digest(token), createdAt: this.clock.now() });
    return { id, name, token };
  }

  async revoke(actor: Actor, id: string) {
    requireRole(actor, 'viewer');
    refuseToken(actor, phrase`revoke one`);
    const held = and(this.heldBy(actor).where, eq(tokens.id, id));
    return this.log.commit(async (tx) => {
      const [revoked] = await tx.db.delete(tokens).where(held).returning();
      if (!revoked) throw new AppError('not_found', phrase`There is no token ${id}.`);
      if (revoked.userId) tx.raise('access_changed', { userId: revoked.userId });
      return { id };
    });
  }

  private heldBy(actor: Actor) {
    requireRole(actor, this.kind === 'ci' ? 'owner' : 'viewer');
    const { projectId } = actor;
    const userId = this.kind === 'ci' ? null : actor.userId;
    return {
      projectId,
      userId,
      where: and(eq(tokens.projectId, projectId), userId ? eq(tokens.userId, userId) : isNull(tokens.userId)),
    };
  }
}
