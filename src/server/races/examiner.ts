import type { Logger } from 'pino';
import { messageOf } from '@/domain/error';
import { storable } from '@/domain/storable';
import { only } from '../db/database';
import { outageOf } from '../db/failure';
import { examinations } from '../db/schema/races';
import type { ProofDeps } from '../proof/proof-run';
import { findTaskRow, publishTask, tryLockTask } from '../tasks/task-row';
import { crossExamine } from './cross-examine';
import { isDueIn, isPair, keyOf, type Pair } from './due-examinations';
import { FinishedEntrant } from './finished-entrant';
import { listEntrants } from './race-rows';

/** Makes the due examinations of one race, as many at once as the host has slots for. */
export class Examiner {
  private readonly running = new Map<string, Promise<void>>();
  private readonly finishers = new Map<string, Promise<FinishedEntrant>>();
  private readonly abort = new AbortController();
  private hasFailed = false;

  constructor(
    private readonly deps: ProofDeps & { logger: Logger },
    /** Called for a pair that is still due, because its result could not be stored. */
    private readonly onFailure: () => void,
  ) {}

  /** False after a failure, or if it has begun a pair that is gone: what it has read of the entrants may then be old. */
  isCurrent(pairs: Pair[]) {
    const known = new Set(pairs.map(keyOf));
    return !this.hasFailed && [...this.running.keys()].every((key) => known.has(key));
  }

  begin(pairs: Pair[]) {
    for (const pair of pairs.filter((each) => !this.running.has(keyOf(each)))) {
      const done = this.examine(pair).catch((error) => {
        if (this.abort.signal.aborted) return;
        this.deps.logger.error({ err: error, raceId: pair.raceId }, 'Could not store a cross-examination');
        this.hasFailed = true;
        this.onFailure();
      });
      this.running.set(keyOf(pair), done);
    }
  }

  async close() {
    this.abort.abort();
    await Promise.all(this.running.values());
  }

  private finisher({ projectId, raceId }: Pair, id: string) {
    const { db } = this.deps;
    const read = async () => {
      const row = only((await listEntrants(db, raceId)).filter(({ taskId }) => taskId === id));
      return FinishedEntrant.read(this.deps, row, await findTaskRow(db, projectId, id), this.abort.signal);
    };
    const finisher = this.finishers.get(id) ?? read();
    this.finishers.set(id, finisher);
    return finisher;
  }

  private async examine(pair: Pair) {
    const { log, host, slots } = this.deps;
    const { signal } = this.abort;
    const run = async () => {
      const [author, rival] = await Promise.all([this.finisher(pair, pair.authorId), this.finisher(pair, pair.codeId)]);
      return crossExamine(host.trees, author, rival);
    };
    // A pair that cannot be examined must not hold up the race, which then leaves the choice to a person.
    const result = await slots.runJob({ taskId: pair.codeId, purpose: 'check', signal }, run).catch((error) => {
      if (signal.aborted || outageOf(error)) throw error;
      return { counts: { passed: 0, failed: 0, unloaded: 0 }, tests: [], problem: messageOf(error) };
    });
    await log.commit(async (tx) => {
      signal.throwIfAborted();
      if (!(await tryLockTask(tx, pair.raceId, { mayMove: false }))) return;
      await tx.db.update(examinations).set(storable(result)).where(isPair(pair));
      publishTask(tx, pair.raceId);
      // The race's next move changes only with the last result.
      if ((await tx.db.$count(examinations, isDueIn(pair.raceId))) === 0) tx.raise('race_due', { raceId: pair.raceId });
    });
  }
}
