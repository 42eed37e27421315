import { and, asc, eq } from 'drizzle-orm';
import { type Actor, type CiActor, requireRole } from '@/domain/access';
import { AppError } from '@/domain/error';
import type { Clock } from '../clock';
import type { Db } from '../db/database';
import { newId } from '../db/id';
import { ciTokens } from '../db/schema/proof';
import { digest, newSecret } from '../secret';

/** Tokens that can do one thing: post a result to `/v1/evidence`. */
export class CiTokens {
  constructor(
    private readonly db: Db,
    private readonly clock: Clock,
  ) {}

  async list(actor: Actor) {
    requireRole(actor, 'owner');
    const rows = await this.db
      .select()
      .from(ciTokens)
      .where(eq(ciTokens.projectId, actor.projectId))
      .orderBy(asc(ciTokens.createdAt));
    return rows.map(({ id, name, createdAt }) => ({ id, name, createdAt: createdAt.toISOString() }));
  }

  /** The token is in this reply alone; only its hash is stored. */
  async create(actor: Actor, name: string) {
    requireRole(actor, 'owner');
    const [id, token] = [newId('token'), newSecret()];
    await this.db
      .insert(ciTokens)
      .values({ id, name, projectId: actor.projectId, tokenHash: digest(token), createdAt: this.clock.now() });
    return { id, name, token };
  }

  async revoke(actor: Actor, id: string) {
    requireRole(actor, 'owner');
    const revoked = await this.db
      .delete(ciTokens)
      .where(and(eq(ciTokens.projectId, actor.projectId), eq(ciTokens.id, id)))
      .returning();
    if (revoked.length === 0) throw new AppError('not_found', `There is no CI token ${id}.`);
    return { id };
  }
}

export async function findCiActor(db: Db, tokenHash: string): Promise<CiActor | undefined> {
  const [row] = await db.select().from(ciTokens).where(eq(ciTokens.tokenHash, tokenHash));
  return row && { kind: 'ci', projectId: row.projectId, name: row.name };
}
