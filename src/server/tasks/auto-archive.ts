import { and, eq, gt, isNull, not, sql } from 'drizzle-orm';
import type { Logger } from 'pino';
import type { Clock } from '@/common/clock';
import { RepeatingWork } from '@/common/repeating-work';
import { followsSchedule } from '@/domain/run';
import type { Db } from '../db/database';
import { tasks } from '../db/schema/tasks';
import { steps } from '../db/schema/workflows';
import type { EventLog } from '../live/event-log';
import type { Cleanup } from '../workspaces/cleanup';
import { archiveTask } from './archive';
import { hasSession, isWorking } from './session-conditions';
import { tryLockTask } from './task-row';

const SWEEP_MS = 60_000;

/** Archives the tasks that have stood unchanged for as long as their step allows. One whose agent works is spared. */
export class AutoArchive {
  readonly sweeps: RepeatingWork;

  constructor(private readonly deps: { log: EventLog; clock: Clock; logger: Logger; cleanup: Cleanup }) {
    this.sweeps = new RepeatingWork(deps.clock, SWEEP_MS, () =>
      this.sweep().catch((error) => deps.logger.warn({ err: error }, 'Could not archive old tasks')),
    );
  }

  private async sweep() {
    const { log, cleanup } = this.deps;
    for (const { id, workspaceId } of await this.findDue(log.db)) {
      if (this.sweeps.isClosed) return;
      await log.commit(async (tx) => {
        const task = await tryLockTask(tx, id);
        if (task && !followsSchedule(task) && (await this.findDue(tx.db, id)).length > 0)
          await archiveTask(tx, task, { unattended: true });
      });
      await cleanup.settle(workspaceId);
    }
  }

  private findDue(db: Db, onlyId?: string) {
    const now = this.deps.clock.now().toISOString();
    return db
      .select({ id: tasks.id, workspaceId: tasks.workspaceId })
      .from(steps)
      .innerJoin(tasks, eq(tasks.stepId, steps.id))
      .where(
        and(
          gt(steps.autoArchiveAfterHours, 0),
          eq(tasks.archived, false),
          eq(tasks.observed, false),
          sql`extract(epoch from ${now}::timestamptz - ${tasks.updatedAt}) / 3600 >= ${steps.autoArchiveAfterHours}`,
          not(hasSession(db, isWorking)),
          not(tasks.runsAttempt),
          isNull(tasks.entrantOfId),
          sql`(${tasks.race}->>'isBusy') is distinct from 'true'`,
          onlyId ? eq(tasks.id, onlyId) : undefined,
        ),
      );
  }
}
