import { and, asc, eq, ne, sql, sum } from 'drizzle-orm';
import type { AgentScore } from '@/domain/scoreboard';
import { among } from '../../db/among';
import type { Db } from '../../db/database';
import { agents } from '../../db/schema/agents';
import { sessions } from '../../db/schema/sessions';
import { logs, observedSessions, rollups } from '../../db/schema/usage';
import { UNKNOWN_MODEL } from '../logs/reader';

export type AgentAndModel = Pick<AgentScore, 'agentId' | 'agent' | 'model'>;

/** Claude Code's name for whichever model it picks. Only its log tells which that was. */
const DEFAULT_MODEL = 'default';

/** The agent and the model of each session, by the session's id. */
export async function readSessionAgents(db: Db, sessionIds: string[]) {
  const rows = await db
    .select({
      id: sessions.id,
      agentId: sessions.agentId,
      agent: sql<string>`coalesce(${agents.name}, ${sessions.agentName})`,
      chosen: sql<string | null>`coalesce(${sessions.controls}->'model'->>'current', ${sessions.model})`,
      ofProfile: agents.model,
    })
    .from(sessions)
    .leftJoin(agents, and(eq(agents.projectId, sessions.projectId), eq(agents.id, sessions.agentId)))
    .where(among(sessions.id, sessionIds));
  const unnamed = rows.filter(({ chosen }) => chosen === null || chosen === DEFAULT_MODEL);
  const logged = await readLoggedModels(
    db,
    unnamed.map(({ id }) => id),
  );
  return new Map(
    rows.map(({ id, agentId, agent, chosen, ofProfile }): [string, AgentAndModel] => [
      id,
      { agentId, agent, model: logged.get(id) ?? chosen ?? ofProfile },
    ]),
  );
}

/** The model that wrote the most in each session's logs. */
async function readLoggedModels(db: Db, sessionIds: string[]) {
  const { chatId } = observedSessions;
  const mostLast = await db
    .select({ chatId, model: rollups.model })
    .from(observedSessions)
    .innerJoin(logs, eq(logs.observedId, observedSessions.id))
    .innerJoin(rollups, and(eq(rollups.projectId, logs.projectId), eq(rollups.logKey, logs.key)))
    .where(and(among(chatId, sessionIds), ne(rollups.model, UNKNOWN_MODEL)))
    .groupBy(chatId, rollups.model)
    .orderBy(asc(sum(rollups.output)));
  return new Map(mostLast.map((row) => [row.chatId, row.model]));
}
