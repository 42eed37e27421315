import { isDeepStrictEqual } from 'node:util';
import { and, desc, eq, ne, or, sql } from 'drizzle-orm';
import type { Logger } from 'pino';
import type { CancelTimer, Clock } from '@/common/clock';
import { KeyedQueue } from '@/common/keyed-queue';
import type { Person } from '@/domain/access';
import { firstLine } from '@/domain/first-line';
import { followWork, noProgress, type TaskReason, type WorkProgress, waitingReason } from '@/domain/push-reason';
import type { Task } from '@/domain/task';
import { attention } from '../db/schema/proof';
import { messages, sessions } from '../db/schema/sessions';
import { tasks } from '../db/schema/tasks';
import { devices, members, pushSubscriptions } from '../db/schema/team';
import type { EventLog } from '../live/event-log';
import { hasSession, isAsking, isOpenRequest, isWorking } from '../tasks/session-conditions';
import { readTasks } from '../tasks/task-view';
import { tellAddressed } from './addressed-people';
import { AskedHostPushes } from './asked-hosts';
import type { Presence } from './presence';
import type { Push } from './push';

/** Longer than the time for which a page that has lost its network still counts as open. */
const NOTIFY_AGAIN_MS = 75_000;

interface News {
  projectId: string;
  task: Task;
  reason: TaskReason;
  workerId: string | null;
  /** Limits a second notification to those who had the task on screen at the first. */
  only?: string[];
  /** Whoever handed the task over, and so knows already. */
  except?: string;
}

/** Tells a task's people when it becomes their turn. A crash can lose a push, but never repeat one. */
export class TaskNotifier {
  readonly byTask = new KeyedQueue();
  private isClosed = false;
  /** By task, for those that are working or waiting for a person. */
  private readonly followed = new Map<string, { revision: number; progress: WorkProgress }>();
  private readonly laterNotifications = new Map<string, CancelTimer>();

  constructor(private readonly deps: { log: EventLog; clock: Clock; logger: Logger; presence: Presence; push: Push }) {
    deps.log.after('task_published', ({ projectId, task }) => {
      const workerId = this.followed.get(task.id)?.progress.workerId ?? null;
      const reason = this.follow(task);
      if (reason) this.queue({ projectId, task, reason, workerId });
    });
    deps.log.after('person_acted', ({ person, taskId, action }) => {
      if (action === 'assigned' || action === 'unassigned')
        this.runInOrder(taskId, () => this.tellOfHandover(person, taskId));
    });
    deps.log.after('people_addressed', (news) => this.runInOrder(news.taskId, () => tellAddressed(deps, news)));
    const askedHosts = new AskedHostPushes(deps);
    deps.log.after('sandbox_changed', ({ projectId }) => this.runInOrder(projectId, () => askedHosts.tell(projectId)));
    deps.log.after('task_deleted', ({ id }) => this.followed.delete(id));
  }

  /** Call it before other recovery, so that work which the restart cut short is pushed, and an old question is not. */
  async recover() {
    const { db } = this.deps.log;
    const isUnderWay = or(
      hasSession(db, or(isWorking, isAsking(db))),
      eq(tasks.runsAttempt, true),
      sql`${tasks.race}->>'isBusy' = 'true'`,
      eq(tasks.control, 'awaiting_approval'),
      sql`${tasks.schedule}->'lastRun'->>'status' in ('running', 'waiting_input')`,
    );
    for (const task of await readTasks(db, isUnderWay, { offset: 0, limit: await db.$count(tasks) })) this.follow(task);
  }

  close() {
    this.isClosed = true;
    for (const cancel of this.laterNotifications.values()) cancel();
    this.deps.push.close();
    return this.byTask.drain();
  }

  private follow(task: Task) {
    const known = this.followed.get(task.id);
    if (known && known.revision >= task.revision) return null;
    const { progress, reason } = followWork(known?.progress ?? noProgress, task);
    if (isDeepStrictEqual(progress, noProgress)) this.followed.delete(task.id);
    else this.followed.set(task.id, { revision: task.revision, progress });
    return reason;
  }

  private queue(news: News) {
    this.runInOrder(news.task.id, () => this.tell(news));
  }

  /** `id` is a task's, or a project's for what concerns its owners. */
  private runInOrder(id: string, work: () => Promise<void>) {
    if (this.isClosed) return;
    this.byTask
      .run(id, work)
      .catch((error) => this.deps.logger.warn({ err: error.cause ?? error, id }, 'Could not send a push'));
  }

  /** The task's new people were not told when it began to wait. */
  private async tellOfHandover({ projectId, userId }: Person, taskId: string) {
    const [task] = await readTasks(this.deps.log.db, eq(tasks.id, taskId));
    const reason = task && waitingReason(task);
    if (reason) await this.tell({ projectId, task, reason, workerId: null, except: userId });
  }

  /** A page that seemed open may have been offline already. Without a second try the agent would wait for ever. */
  private notifyAgainLater(news: News, watcherIds: string[]) {
    const { id } = news.task;
    const cancel = this.deps.clock.after(NOTIFY_AGAIN_MS, () => {
      this.laterNotifications.delete(id);
      if (this.followed.get(id)?.progress.askers.length) this.queue({ ...news, only: watcherIds });
    });
    this.laterNotifications.set(id, cancel);
  }

  private async tell(news: News) {
    const { projectId, task, reason, workerId, only, except } = news;
    const { presence, push } = this.deps;
    this.laterNotifications.get(task.id)?.();
    this.laterNotifications.delete(task.id);
    const concerned = async () =>
      (await this.subscribers(projectId, task)).filter(
        (userId) => userId !== except && (only?.includes(userId) ?? true),
      );
    const isLooking = (userId: string) => presence.isLookingAt(userId, task.id);
    const people = await concerned();
    const watcherIds = people.filter(isLooking);
    if (watcherIds.length > 0 && !only && ['question', 'approval'].includes(reason) && !this.isClosed)
      this.notifyAgainLater(news, watcherIds);
    if (watcherIds.length === people.length) return;

    const recipients = async () =>
      (await concerned()).filter((userId) => !watcherIds.includes(userId) && !isLooking(userId));
    const { sessionId = workerId, detail = '', ...cause } = await this.explain(task, reason);
    const path = `/tasks/${task.id}${sessionId ? `?chat=${sessionId}` : ''}`;
    await push.send(task.id, recipients, { ...cause, title: task.title, detail: firstLine(detail), path });
  }

  /** Its assignee; without one, everyone who can act on it. A run's task or an entrant goes by the task that it belongs to. */
  private async subscribers(projectId: string, { id, runOfId, entrantOfId }: Task) {
    const { db } = this.deps.log;
    const canAct = and(eq(members.projectId, projectId), ne(members.role, 'viewer'));
    const [assignee] = await db
      .select({ userId: members.userId })
      .from(tasks)
      .innerJoin(members, and(eq(members.userId, tasks.assigneeId), canAct))
      .where(eq(tasks.id, runOfId ?? entrantOfId ?? id));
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
    reason: TaskReason,
  ): Promise<{ reason: TaskReason; detail?: string; sessionId?: string }> {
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
