import { and, desc, eq, exists, ilike, or, sql } from 'drizzle-orm';
import type { Clock } from '@/common/clock';
import { type Actor, requireReader, requireRole } from '@/domain/access';
import { noSuchTask } from '@/domain/error';
import { limits } from '@/domain/limits';
import { type HistoryEntry, isBusy } from '@/domain/task';
import type { ListTasksInput } from '@/domain/task-input';
import type { Workflow } from '@/domain/workflow';
import type { Db } from '../db/database';
import { sessions } from '../db/schema/sessions';
import { history, tasks } from '../db/schema/tasks';
import { users } from '../db/schema/team';
import { checkouts } from '../db/schema/workspaces';
import type { EventLog } from '../live/event-log';
import { listActivity } from './activity';
import { awaitTask, REQUEST_WAIT_MS } from './await-task';
import { listDependants, listDependencies } from './dependencies';
import { readPlan } from './plans';
import { hasOwnCard, taskIn } from './task-row';
import { readTaskPage, readTasks } from './task-view';

/** The first page of every step, for a board. */
export async function readBoard(db: Db, workflows: Workflow[]) {
  const pages = [];
  for (const step of workflows.flatMap((workflow) => workflow.steps)) {
    const isOnBoard = and(eq(tasks.stepId, step.id), eq(tasks.observed, false), eq(tasks.archived, false), hasOwnCard);
    pages.push(await readTasks(db, isOnBoard, { offset: 0, limit: limits.taskPage }));
  }
  return pages.flat();
}

export class TaskQueries {
  constructor(
    private readonly log: EventLog,
    private readonly clock: Clock,
  ) {}

  /** The parts of a task that are too large to send with every change: its prompt, plan, history and relations. */
  async details(actor: Actor, taskId: string) {
    requireReader(actor, taskId);
    const { db } = this.log;
    const [task] = await db
      .select({ prompt: tasks.prompt, opening: tasks.opening })
      .from(tasks)
      .where(taskIn(actor.projectId, taskId));
    if (!task) throw noSuchTask(taskId);
    const rows = await db
      .select({ entry: history, person: users.name, agent: sessions.agentName })
      .from(history)
      .leftJoin(users, eq(users.id, history.userId))
      .leftJoin(sessions, eq(sessions.id, history.sessionId))
      .where(eq(history.taskId, taskId))
      .orderBy(desc(history.ordinal))
      .limit(limits.largestPage);
    const entries = rows.map(({ entry: { step, state, channel, signOff, createdAt }, person, agent }): HistoryEntry => {
      return { step, state, by: person ?? agent, channel, signOff, at: createdAt.toISOString() };
    });
    return {
      prompt: task.prompt,
      attachments: task.opening?.attachments ?? [],
      plan: await readPlan(db, taskId),
      history: entries,
      activity: await listActivity(db, taskId),
      dependencies: await listDependencies(db, taskId),
      dependants: await listDependants(db, taskId),
    };
  }

  async list(actor: Actor, { offset, limit, ...filter }: ListTasksInput) {
    requireRole(actor, 'viewer');
    const { db } = this.log;
    const words = filter.search?.split(/\s+/).filter(Boolean) ?? [];
    const patterns = words.map((word) => `%${word.replace(/[\\%_]/g, '\\$&')}%`);
    const uses = (repositoryId: string) =>
      exists(
        db
          .select()
          .from(checkouts)
          .where(and(eq(checkouts.workspaceId, tasks.workspaceId), eq(checkouts.repositoryId, repositoryId))),
      );
    const observed = filter.observed ?? (filter.stepId ? false : undefined);
    const where = and(
      eq(tasks.projectId, actor.projectId),
      ...patterns.map((pattern) => or(ilike(tasks.title, pattern), ilike(tasks.prompt, pattern))),
      filter.workflowId ? eq(tasks.workflowId, filter.workflowId) : undefined,
      filter.status ? eq(tasks.status, filter.status) : undefined,
      filter.stepId ? eq(tasks.stepId, filter.stepId) : undefined,
      filter.parentId ? eq(tasks.parentId, filter.parentId) : undefined,
      filter.agentId ? eq(tasks.agentId, filter.agentId) : undefined,
      filter.assigneeId ? eq(tasks.assigneeId, filter.assigneeId) : undefined,
      filter.state ? eq(tasks.state, filter.state) : undefined,
      filter.repositoryId ? uses(filter.repositoryId) : undefined,
      eq(tasks.archived, filter.archived),
      hasOwnCard,
      observed === undefined ? undefined : eq(tasks.observed, observed),
      filter.after &&
        sql`(${tasks.enteredStepAt}, ${tasks.id}) < (${filter.after.enteredStepAt}::timestamptz, ${filter.after.id})`,
    );
    return readTaskPage(db, where, { offset, limit });
  }

  /** The task once nothing of it is running. After a minute it returns the task still busy. */
  async wait(actor: Actor, taskId: string) {
    requireReader(actor, taskId);
    const { log, clock } = this;
    return awaitTask({ log, clock }, { projectId: actor.projectId, taskId }, REQUEST_WAIT_MS, (task) => !isBusy(task));
  }
}
