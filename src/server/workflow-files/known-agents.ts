import { eq } from 'drizzle-orm';
import type { Db } from '../db/database';
import { agents } from '../db/schema/agents';
import type { KnownAgents } from './format/read-profile';

/** The agents that a file's profiles are matched against. */
export const knownAgents = (db: Db, projectId: string): Promise<KnownAgents> =>
  db
    .select({ id: agents.id, name: agents.name, model: agents.model, mode: agents.mode })
    .from(agents)
    .where(eq(agents.projectId, projectId));
