import { isDeepStrictEqual } from 'node:util';
import { and, desc, eq, ne, or, sql } from 'drizzle-orm';
import type { Logger } from 'pino';
import { firstLine } from '@/domain/first-line';
import type { Task } from '@/domain/task';
import { atRest, followTurn, type Spell, type TurnReason } from '@/domain/turn';
import { attention } from '../db/schema/proof';
import { messages, sessions } from '../db/schema/sessions';
import { tasks } from '../db/schema/tasks';
import { devices, members, pushSubscriptions } from '../db/schema/team';
import { Lanes } from '../lanes';
import type { EventLog } from '../live/event-log';
import { hasSession, isAsking, isOpenRequest, isWorking } from '../tasks/session-conditions';
import { readTasks } from '../tasks/task-view';
import type { Presence } from './presence';
import type { Push } from './push';

/** Tells a task's people when it becomes their turn. A crash can lose a push, but never repeat one. */
export class TurnWatcher {
  readonly lanes = new Lanes();
  private isClosed = false;
  /** Only of tasks that are not at rest. */
  private readonly spells = new Map<string, { revision: number; spell: Spell }>();

  constructor(private readonly deps: { log: EventLog; logger: Logger; presence: Presence; push: Push }) {
    deps.log.after('task_published', ({ projectId, task }) => {
      const reason = this.follow(task);
      if (!reason || this.isClosed) return;
      this.lanes
        .run(task.id, () => this.tell(projectId, task, reason))
        .catch((error) => deps.logger.warn({ err: error.cause ?? error, taskId: task.id }, 'Could not send a push'));
    });
    deps.log.after('standing_changed', ({ before, after }) => before && !after && this.spells.delete(before.id));
  }

  /** Before anything else recovers: work that the restart cut short is then news, and an old question is not. */
  async recover() {
    const { db } = this.deps.log;
    const isUnderWay = or(
      hasSession(db, or(isWorking, isAsking(db))),
      eq(tasks.runsAttempt, true),
      eq(tasks.control, 'awaiting_approval'),
      sql`${tasks.schedule}->'lastRun'->>'status' in ('running', 'waiting_input')`,
    );
    for (const task of await readTasks(db, isUnderWay, { offset: 0, limit: await db.$count(tasks) })) this.follow(task);
  }

  close() {
    this.isClosed = true;
    this.deps.push.close();
    return this.lanes.drain();
  }

  private follow(task: Task) {
    const known = this.spells.get(task.id);
    if (known && known.revision >= task.revision) return null;
    const { spell, reason } = followTurn(known?.spell ?? atRest, task);
    if (isDeepStrictEqual(spell, atRest)) this.spells.delete(task.id);
    else this.spells.set(task.id, { revision: task.revision, spell });
    return reason;
  }

  private async tell(projectId: string, task: Task, reason: TurnReason) {
    const { presence, push } = this.deps;
    const recipients = async () =>
      (await this.subscribers(projectId, task)).filter((userId) => !presence.isLookingAt(userId, task.id));
    if ((await recipients()).length === 0) return;
    const { sessionId, detail = '', ...cause } = await this.explain(task, reason);
    const path = `/tasks/${task.id}${sessionId ? `?chat=${sessionId}` : ''}`;
    await push.send(task.id, recipients, { ...cause, title: task.title, detail: firstLine(detail), path });
  }

  /** Its assignee; without one, everyone who can act on it. A run's task goes by the task that it is a run of. */
  private async subscribers(projectId: string, { id, runOfId }: Task) {
    const { db } = this.deps.log;
    const canAct = and(eq(members.projectId, projectId), ne(members.role, 'viewer'));
    const [assignee] = await db
      .select({ userId: members.userId })
      .from(tasks)
      .innerJoin(members, and(eq(members.userId, tasks.assigneeId), canAct))
      .where(eq(tasks.id, runOfId ?? id));
    const rows = await db
      .selectDistinct({ userId: members.userId })
      .from(pushSubscriptions)
      .innerJoin(devices, eq(devices.id, pushSubscriptions.deviceId))
      .innerJoin(members, and(eq(members.userId, devices.userId), canAct))
      .where(assignee && eq(members.userId, assignee.userId));
    return rows.map(({ userId }) => userId);
  }

  private async explain(
    task: Task,
    reason: TurnReason,
  ): Promise<{ reason: TurnReason; detail?: string; sessionId?: string }> {
    const { db } = this.deps.log;
    if (reason === 'failed_check' || reason === 'failed') {
      const [row] = await db.select().from(attention).where(eq(attention.taskId, task.id));
      return { reason, detail: row?.reason.summary ?? task.failure?.summary };
    }
    if (reason === 'blocked') return { reason, detail: task.blocker ?? '' };
    if (reason !== 'question') return { reason };
    const [request] = await db
      .select({ text: messages.text, body: messages.body, sessionId: messages.sessionId })
      .from(messages)
      .innerJoin(sessions, eq(sessions.id, messages.sessionId))
      .where(and(eq(sessions.taskId, task.id), isOpenRequest))
      .orderBy(desc(messages.createdAt))
      .limit(1);
    const kind = request?.body.kind === 'permission' ? 'permission' : reason;
    return { reason: kind, detail: request?.text, sessionId: request?.sessionId };
  }
}
