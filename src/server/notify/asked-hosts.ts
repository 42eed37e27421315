import { and, eq } from 'drizzle-orm';
import type { Clock } from '@/common/clock';
import { hostRequests } from '../db/schema/sandbox';
import { tasks } from '../db/schema/tasks';
import { members } from '../db/schema/team';
import type { EventLog } from '../live/event-log';
import type { Push } from './push';

/** Tells a project's owners, once, of each host that a sandbox asks for. */
export class AskedHostPushes {
  /** By project, the destinations that were waiting when it was last looked at. */
  private readonly known = new Map<string, string[]>();
  /** Hosts that were asked for before this time were announced before the restart. */
  private readonly startedAt: Date;

  constructor(private readonly deps: { log: EventLog; clock: Clock; push: Push }) {
    this.startedAt = deps.clock.now();
  }

  async tell(projectId: string) {
    const { destination, requestedAt } = hostRequests;
    const waiting = await this.deps.log.db
      .select({ destination, requestedAt, title: tasks.title })
      .from(hostRequests)
      .leftJoin(tasks, eq(tasks.id, hostRequests.taskId))
      .where(and(eq(hostRequests.projectId, projectId), eq(hostRequests.status, 'asking')));
    const known = this.known.get(projectId) ?? [];
    this.known.set(
      projectId,
      waiting.map((request) => request.destination),
    );

    // A device shows one notification for Needs you, so one is enough for hosts that were asked for together.
    const news = waiting.find(
      (request) => request.requestedAt >= this.startedAt && !known.includes(request.destination),
    );
    if (!news) return;
    await this.deps.push.send(projectId, () => this.owners(projectId), {
      reason: 'permission',
      title: news.title ?? 'Taskproof',
      detail: news.destination,
      path: '/needs-you',
    });
  }

  private async owners(projectId: string) {
    const rows = await this.deps.log.db
      .select({ userId: members.userId })
      .from(members)
      .where(and(eq(members.projectId, projectId), eq(members.role, 'owner')));
    return rows.map(({ userId }) => userId);
  }
}
