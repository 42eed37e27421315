import { and, eq } from 'drizzle-orm';
import { AppError } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import type { Db } from '../db/database';
import { agents } from '../db/schema/agents';

/** Two profiles may name each other: a fallback that is limited too is passed over, so the work never goes round. */
export async function refuseBadFallback(db: Db, { projectId, id, fallbackAgentId }: typeof agents.$inferSelect) {
  if (fallbackAgentId === null) return;
  if (fallbackAgentId === id)
    throw new AppError('validation', phrase`An agent cannot be its own fallback. Pick another.`);
  if ((await db.$count(agents, and(eq(agents.projectId, projectId), eq(agents.id, fallbackAgentId)))) === 0)
    throw new AppError('validation', phrase`There is no agent "${fallbackAgentId}" to fall back on. Add it first.`);
}
