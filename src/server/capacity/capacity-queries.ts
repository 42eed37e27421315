import { isDeepStrictEqual } from 'node:util';
import { and, eq } from 'drizzle-orm';
import { type Actor, requireReader, requireRole } from '@/domain/access';
import type { CapacityStatus } from '@/domain/capacity';
import { noSuchTask } from '@/domain/error';
import type { Db } from '../db/database';
import { tasks } from '../db/schema/tasks';
import type { Slots } from './slots';

/** Of other projects, these give only counts. */
export class CapacityQueries {
  constructor(
    private readonly db: Db,
    private readonly slots: Slots,
  ) {}

  status(actor: Actor): CapacityStatus {
    requireRole(actor, 'viewer');
    const queue = this.waitingIn(actor).map(({ work, title }) => ({ ...work, title }));
    return { ...this.slots.count(), queue };
  }

  /** Not a project event, because a slot is taken or given up with every agent and check, and few people look. */
  async *follow(actor: Actor, signal: AbortSignal): AsyncGenerator<{ type: 'status'; status: CapacityStatus }> {
    for (let sent: CapacityStatus | undefined; ; ) {
      const status = this.status(actor);
      if (isDeepStrictEqual(status, sent)) {
        await this.slots.nextChange(signal);
      } else {
        sent = status;
        yield { type: 'status', status };
      }
    }
  }

  async waitingOfTask(actor: Actor, taskId: string) {
    requireReader(actor, taskId);
    const isInProject = and(eq(tasks.id, taskId), eq(tasks.projectId, actor.projectId));
    if ((await this.db.$count(tasks, isInProject)) === 0) throw noSuchTask(taskId);
    return this.waitingIn(actor)
      .map(({ work }) => work)
      .filter((work) => work.taskId === taskId);
  }

  private waitingIn(actor: Actor) {
    return this.slots.listWaiting().filter(({ projectId }) => projectId === actor.projectId);
  }
}
