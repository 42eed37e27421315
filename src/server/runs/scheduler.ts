import { and, asc, eq, isNotNull, isNull, notExists, sql } from 'drizzle-orm';
import type { Logger } from 'pino';
import { Alarm } from '@/common/clock';
import { KeyedQueue } from '@/common/keyed-queue';
import { isNodeOpen } from '@/domain/run';
import { retryDuringOutage } from '../db/failure';
import { nodes, runs, schedules } from '../db/schema/runs';
import { sessions } from '../db/schema/sessions';
import type { Tx } from '../live/event-log';
import type { ProofDeps } from '../proof/proof-run';
import { lockClaimed } from '../sessions/chat';
import { advanceRun } from './advance-run';
import type { RunSettings } from './coordination';
import { removeDeliveries } from './delivery-files';
import { endRun } from './end-run';
import { fireDueSlot } from './fire-slot';
import { checkNode } from './node-checks';
import { hasFreeRun, hasFreeSession } from './run-limits';
import { lockRun, updateRun } from './run-row';
import { closeRunChat } from './run-sessions';
import { lockScheduled } from './schedule-row';

/** A timer stands still while a laptop sleeps, and a slot that is 30 s late is skipped. */
const LONGEST_SLEEP_MS = 20_000;
const RETRY_MS = 1000;
const BATCH = 100;

/** Wakes when a slot or a limit is due. It reads only live schedules and open runs, however many have ended. */
export class Scheduler {
  private readonly alarm: Alarm;
  private readonly queue = new KeyedQueue();
  private readonly checking = new Map<AbortController, { runId: string; taskId: string }>();
  private isTickQueued = false;
  private isRunning = false;

  constructor(private readonly deps: ProofDeps & RunSettings & { logger: Logger }) {
    const { log, clock, logger } = deps;
    this.alarm = new Alarm(clock);
    log.after('timetable_changed', () => this.wake());
    log.after('run_ended', ({ runId }) => {
      for (const [abort, node] of this.checking) if (node.runId === runId) abort.abort();
    });
    log.after('node_checks_due', (node) => {
      const abort = new AbortController();
      this.checking.set(abort, node);
      this.queue
        .run(`${node.runId} ${node.nodeId}`, () =>
          retryDuringOutage(abort.signal, () => checkNode(deps, node, abort.signal)),
        )
        .catch((error) => logger.error({ err: error, ...node }, 'Could not check a node'))
        .finally(() => this.checking.delete(abort));
    });
    log.after('task_deleted', ({ id }) => {
      for (const [abort, { taskId }] of this.checking) if (taskId === id) abort.abort();
      removeDeliveries(deps.deliveries, id).catch(() => {});
    });
  }

  async recover() {
    const { log } = this.deps;
    for (const { id } of await log.db.select({ id: runs.id }).from(runs).where(isNull(runs.endedAt))) {
      await log.commit(async (tx) => {
        const locked = await lockRun(tx, id);
        if (locked?.nodes.some(isNodeOpen))
          await endRun(locked, 'interrupted', 'The server stopped while a node was open. No node was run again.');
        else if (locked) await updateRun(locked, { coordinatorSessionId: null, starved: true });
      });
    }
    const waitingNode = log.db
      .select({ runId: nodes.runId })
      .from(nodes)
      .where(and(eq(nodes.sessionId, sessions.id), eq(nodes.status, 'waiting_input')));
    const isLeftOpen = and(sql`${sessions.seat}->>'isOpen' = 'true'`, notExists(waitingNode));
    for (const session of await log.db.select().from(sessions).where(isLeftOpen)) {
      await log.commit(async (tx) => closeRunChat((await lockClaimed(tx, session)) ?? undefined));
    }
  }

  start() {
    this.isRunning = true;
    this.wake();
  }

  drain() {
    return this.queue.drain();
  }

  close() {
    this.isRunning = false;
    this.alarm.clear();
    for (const abort of this.checking.keys()) abort.abort();
    return this.drain();
  }

  private wake() {
    if (this.isTickQueued || !this.isRunning) return;
    this.isTickQueued = true;
    void this.queue.run('tick', async () => {
      this.isTickQueued = false;
      const sleep = await this.tick().catch((error) => {
        this.deps.logger.error({ err: error }, 'The scheduler could not go on');
        return RETRY_MS;
      });
      if (this.isRunning) this.alarm.set(Math.min(sleep, LONGEST_SLEEP_MS), () => this.wake());
    });
  }

  /** Returns how long there is nothing to do. */
  private async tick() {
    const { log, clock, root, runLimits } = this.deps;
    const { db } = log;
    const failures: unknown[] = [];
    /** One task that cannot be dealt with holds up no other. */
    const attempt = (work: (tx: Tx) => Promise<unknown>) => log.commit(work).catch((error) => failures.push(error));
    const isDue = (time: Date | null) => time !== null && time <= clock.now();

    const open = await db
      .select({ id: runs.id, wakeAt: runs.wakeAt, starved: runs.starved, startedAt: runs.startedAt })
      .from(runs)
      .where(isNull(runs.endedAt))
      .orderBy(asc(runs.ordinal));
    for (const run of open) {
      const hasRoom = run.startedAt === null ? hasFreeRun : hasFreeSession;
      if (!isDue(run.wakeAt) && !(run.starved && (await hasRoom(db, runLimits)))) continue;
      await attempt(async (tx) => {
        const locked = await lockRun(tx, run.id);
        if (locked) await advanceRun(locked, this.deps);
      });
    }

    const next = await db
      .select({ taskId: schedules.taskId, wakeAt: schedules.wakeAt })
      .from(schedules)
      .where(isNotNull(schedules.wakeAt))
      .orderBy(asc(schedules.wakeAt))
      .limit(BATCH);
    for (const { taskId } of next.filter(({ wakeAt }) => isDue(wakeAt))) {
      await attempt(async (tx) => {
        const scheduled = await lockScheduled(tx, taskId);
        if (scheduled) await fireDueSlot(scheduled, root);
      });
    }
    if (failures.length > 0) throw failures[0];
    const times = [...open, ...next].flatMap(({ wakeAt }) => wakeAt?.getTime() ?? []);
    return Math.max(0, Math.min(...times) - clock.now().getTime());
  }
}
