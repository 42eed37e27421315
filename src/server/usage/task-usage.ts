import { and, eq, gt } from 'drizzle-orm';
import { addTokens, type Usage } from '@/domain/usage';
import type { Db } from '../db/database';
import { sessions } from '../db/schema/sessions';

export async function readUsage(db: Db, taskId: string): Promise<Usage> {
  const rows = await db
    .select({ usage: sessions.usage })
    .from(sessions)
    .where(and(eq(sessions.taskId, taskId), gt(sessions.turnPosition, 0)));
  const tokens = rows.flatMap(({ usage }) => usage?.tokens ?? []);
  const costs = rows.flatMap(({ usage }) => usage?.cost ?? []);
  const [currency, another] = new Set(costs.map((cost) => cost.currency));
  return {
    tokens: tokens.length > 0 ? tokens.reduce(addTokens) : null,
    cost: currency && !another ? { currency, amount: costs.reduce((sum, { amount }) => sum + amount, 0) } : null,
    basis: tokens.length + costs.length > 0 ? 'agent_reported' : 'unknown',
    sessionsWithoutFigures: rows.filter(({ usage }) => !usage?.tokens && !usage?.cost).length,
  };
}
