import { and, asc, desc, eq, gt, gte, ne, sql } from 'drizzle-orm';
import { hasRole, type Person } from '@/domain/access';
import { limits } from '@/domain/limits';
import type { ImportStatus } from '@/domain/observed';
import { type Db, only } from '../db/database';
import { tasks } from '../db/schema/tasks';
import { logs, observedSessions, usageSettings } from '../db/schema/usage';
import type { LogsFound } from '../usage/logs/scan';

export async function readStatus(
  db: Db,
  { projectId, role }: Person,
  survey: LogsFound,
  progress: ImportStatus['progress'],
): Promise<ImportStatus> {
  const [settings] = await db.select().from(usageSettings).where(eq(usageSettings.projectId, projectId));
  const counts = await db
    .select({
      malformedLines: sql`coalesce(sum(${logs.malformedLines}), 0)`.mapWith(Number),
      uncertain: sql`count(*) filter (where ${logs.isUncertain})`.mapWith(Number),
    })
    .from(logs)
    .where(eq(logs.projectId, projectId));
  const damaged = await db
    .select({ path: logs.path, malformedLines: logs.malformedLines, error: sql<null>`null` })
    .from(logs)
    .where(and(eq(logs.projectId, projectId), gt(logs.malformedLines, 0)))
    .orderBy(desc(logs.malformedLines), asc(logs.path))
    .limit(limits.listedLogProblems);
  const seesPaths = hasRole(role, 'owner');
  return {
    isOn: settings?.isOn ?? false,
    progress,
    sessions: await db.$count(observedSessions, eq(observedSessions.projectId, projectId)),
    ...only(counts),
    unreadable: survey.problems.length,
    sources: seesPaths ? survey.sources : [],
    problems: seesPaths ? [...survey.problems, ...damaged].slice(0, limits.listedLogProblems) : [],
    onboarding: settings?.onboardedAt ? { firstTask: await findFirstTask(db, projectId, settings.onboardedAt) } : null,
  };
}

/** An observed task was created when its session began, so one from before onboarding does not count. */
async function findFirstTask(db: Db, projectId: string, since: Date) {
  const [task] = await db
    .select({ id: tasks.id, title: tasks.title })
    .from(tasks)
    .where(and(eq(tasks.projectId, projectId), gte(tasks.createdAt, since), ne(tasks.agentId, 'demo')))
    .orderBy(asc(tasks.createdAt))
    .limit(1);
  return task ?? null;
}
