import { and, eq, inArray, isNotNull, isNull } from 'drizzle-orm';
import { openNodeStatuses } from '@/domain/run';
import type { Db } from '../db/database';
import { nodes, runs } from '../db/schema/runs';

/** Over the whole server. */
export interface RunLimits {
  activeRuns: number;
  nodeSessions: number;
  liveSchedules: number;
}

/** A run that waits for a person uses no agent, and so does not count. */
export const hasFreeRun = async (db: Db, { activeRuns }: RunLimits) =>
  (await db.$count(runs, and(isNull(runs.endedAt), eq(runs.status, 'running'), isNotNull(runs.startedAt)))) <
  activeRuns;

export const isOpenNode = inArray(nodes.status, [...openNodeStatuses]);

export const hasFreeSession = async (db: Db, { nodeSessions }: RunLimits) =>
  (await db.$count(nodes, isOpenNode)) < nodeSessions;
