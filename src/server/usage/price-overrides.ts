import { and, eq } from 'drizzle-orm';
import { type Actor, requireRole } from '@/domain/access';
import type { PriceInput } from '@/domain/usage-input';
import type { Db } from '../db/database';
import { prices } from '../db/schema/usage';
import type { EventLog } from '../live/event-log';
import { projectStream } from '../live/stream';
import { dayOf } from './day';
import { listPrice } from './prices';

export async function readPrice(db: Db, actor: Actor, model: string, now: Date) {
  requireRole(actor, 'viewer');
  const [own] = await db
    .select()
    .from(prices)
    .where(and(eq(prices.projectId, actor.projectId), eq(prices.model, model)));
  return { model, price: own?.price ?? listPrice(model, dayOf(now.getTime())), isOverridden: own !== undefined };
}

export function savePrice(log: EventLog, actor: Actor, { model, price }: PriceInput) {
  requireRole(actor, 'owner');
  const { projectId } = actor;
  return log.commit(async (tx) => {
    if (price) {
      const target = [prices.projectId, prices.model];
      await tx.db.insert(prices).values({ projectId, model, price }).onConflictDoUpdate({ target, set: { price } });
    } else await tx.db.delete(prices).where(and(eq(prices.projectId, projectId), eq(prices.model, model)));
    tx.raise('price_changed', { projectId, model });
    tx.emit(projectStream(projectId), { type: 'usage.changed' });
    return readPrice(tx.db, actor, model, tx.now);
  });
}
