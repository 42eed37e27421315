import { and, asc, eq, gt, isNotNull } from 'drizzle-orm';
import { agentAsCoAuthor, type CommitAuthor, type CommitText, withoutReferences } from '@/domain/commit-text';
import type { Db } from '../db/database';
import { sessions } from '../db/schema/sessions';
import { tasks } from '../db/schema/tasks';
import { users } from '../db/schema/team';
import type { WorkspaceRequest } from './workspace-row';

/** Only a first owner who has never signed in has no address. */
export async function findAuthor(db: Db, userId: string | null | undefined): Promise<CommitAuthor | null> {
  if (!userId) return null;
  const [user] = await db.select({ name: users.name, email: users.email }).from(users).where(eq(users.id, userId));
  return user ?? null;
}

export const authorOf = async (db: Db, { userId, by }: WorkspaceRequest) =>
  (await findAuthor(db, userId)) ?? (by === null ? null : { name: by, email: null });

/** Anyone may have written an issue's title, and whatever it refers to would be closed in the committer's name. */
export async function titleForCommits(db: Db, { taskId }: WorkspaceRequest, title: string) {
  const isFromIssue = (await db.$count(tasks, and(eq(tasks.id, taskId), isNotNull(tasks.issue)))) > 0;
  return (isFromIssue && withoutReferences(title)) || title;
}

/** For a commit of the task's work: by the person who asked, with each agent that has had a turn on it. */
export async function describeWork(
  db: Db,
  request: WorkspaceRequest,
  { title, message }: { title: string; message?: string },
): Promise<CommitText> {
  const agents = await db
    .select({ agentId: sessions.agentId, agentName: sessions.agentName })
    .from(sessions)
    .where(and(eq(sessions.taskId, request.taskId), gt(sessions.turns, 0)))
    .orderBy(asc(sessions.agentId));
  return {
    message: message ?? (await titleForCommits(db, request, title)),
    author: await authorOf(db, request),
    coAuthors: [...new Set(agents.map(agentAsCoAuthor))],
  };
}
