import type { Logger } from 'pino';
import type { CancelTimer, Clock } from '@/common/clock';
import { tasks } from '../db/schema/tasks';
import type { ProofDeps } from '../proof/proof-run';
import { Reconciler } from '../reconciler';
import { isUndecidedRace } from '../tasks/task-row';
import { advanceRace, noWork, type RaceWork } from './advance-race';
import { Examiner } from './examiner';
import { lockUndecided } from './race-rows';

const RETRY_MS = 1000;

/** Advances a race whenever one of its entrants has changed. It follows the stored rows, so a crash loses nothing. */
export class RaceAdvancer {
  private readonly reconciler: Reconciler;
  /** The races that are about to be advanced. A burst of changes advances each only once. */
  private readonly due = new Set<string>();
  private readonly examiners = new Map<string, Examiner>();
  private readonly alarms = new Map<string, CancelTimer>();

  constructor(private readonly deps: ProofDeps & { clock: Clock; logger: Logger }) {
    const { log } = deps;
    this.reconciler = new Reconciler(deps, 'Could not take a race on', (raceId) => this.reconcile(raceId));
    log.after('race_due', ({ raceId }) => this.schedule(raceId));
    log.after('task_published', ({ task }) => {
      if (task.entrantOfId) this.schedule(task.entrantOfId);
    });
    log.after('task_status_changed', ({ after }) => {
      if (after.race) this.schedule(after.id);
    });
    log.after('task_deleted', ({ id, race }) => {
      if (race) this.schedule(id);
    });
  }

  async recover() {
    const undecided = await this.deps.db.select({ id: tasks.id }).from(tasks).where(isUndecidedRace);
    for (const { id } of undecided) this.schedule(id);
  }

  drain() {
    return this.reconciler.drain();
  }

  async close() {
    await this.reconciler.close();
    for (const cancel of this.alarms.values()) cancel();
    await Promise.all([...this.examiners.keys()].map((raceId) => this.dismissExaminer(raceId)));
  }

  private schedule(raceId: string) {
    if (this.due.has(raceId)) return;
    this.due.add(raceId);
    this.reconciler.schedule(raceId);
  }

  private async reconcile(raceId: string) {
    this.due.delete(raceId);
    const work = await this.deps.log.commit(async (tx) => {
      const race = await lockUndecided(tx, raceId);
      return race ? advanceRace(race) : noWork;
    });
    this.setAlarm(raceId, work.deadline);
    await this.examine(raceId, work);
  }

  private setAlarm(raceId: string, deadline: number) {
    const { clock } = this.deps;
    this.alarms.get(raceId)?.();
    this.alarms.delete(raceId);
    if (deadline === Infinity) return;
    const cancel = clock.after(deadline - clock.now().getTime(), () => this.schedule(raceId));
    this.alarms.set(raceId, cancel);
  }

  private async examine(raceId: string, { pairs }: RaceWork) {
    const duePairs = pairs.filter(({ counts }) => counts === null);
    if (duePairs.length === 0 || this.examiners.get(raceId)?.isCurrent(pairs) === false)
      await this.dismissExaminer(raceId);
    if (duePairs.length === 0) return;
    const examiner = this.examiners.get(raceId) ?? new Examiner(this.deps, () => this.retryLater(raceId));
    this.examiners.set(raceId, examiner);
    examiner.begin(duePairs);
  }

  private retryLater(raceId: string) {
    this.deps.clock.after(RETRY_MS, () => this.schedule(raceId));
  }

  private async dismissExaminer(raceId: string) {
    const examiner = this.examiners.get(raceId);
    this.examiners.delete(raceId);
    await examiner?.close();
  }
}
