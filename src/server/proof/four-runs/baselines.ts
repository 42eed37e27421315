import { eq, lt } from 'drizzle-orm';
import type { Clock } from '@/common/clock';
import { KeyedQueue } from '@/common/keyed-queue';
import { storable } from '@/domain/storable';
import { type Db, only } from '../../db/database';
import { baselines } from '../../db/schema/proof';
import { type CleanRuns, isLasting, type OwnedCheck, type Run } from './clean-runs';
import { withoutLoadFailures } from './load-failures';

const KEPT_MS = 30 * 24 * 60 * 60_000;

export interface BaselineRequest {
  clean: CleanRuns;
  check: OwnedCheck;
  /** One for each checkout. */
  commits: string[];
  /** A stored run that ended in an error is made again. */
  retries: boolean;
  signal: AbortSignal;
}

/** Runs each check once on each base commit, for all the tasks that start there. */
export class Baselines {
  private readonly running = new KeyedQueue();

  constructor(private readonly deps: { db: Db; clock: Clock }) {}

  /** Null if it would have to run. */
  async find(request: BaselineRequest): Promise<Run | null> {
    const [stored] = await this.deps.db
      .select()
      .from(baselines)
      .where(eq(baselines.id, await idOf(request)));
    if (!stored || (request.retries && stored.run.status === 'error')) return null;
    return { run: stored.run, results: stored.results, output: stored.output };
  }

  /** The caller holds a job slot. */
  async get(request: BaselineRequest) {
    const id = await idOf(request);
    const findOrRun = async () => (await this.find(request)) ?? this.run(id, request);
    return this.running.runUnlessAborted(id, request.signal, findOrRun);
  }

  private async run(id: string, { clean, check, commits }: BaselineRequest): Promise<Run> {
    const { db, clock } = this.deps;
    const made = await clean.run(
      check,
      commits.map((commit) => ({ head: commit, tree: commit })),
    );
    const run = withoutLoadFailures(made.run);
    const baseline = storable({ run, results: made.results, output: made.output });
    if (!isLasting(run)) return baseline;
    const createdAt = clock.now();
    await db.delete(baselines).where(lt(baselines.createdAt, new Date(createdAt.getTime() - KEPT_MS)));
    await db
      .insert(baselines)
      .values({ id, projectId: only(clean.checkouts).projectId, createdAt, ...baseline })
      .onConflictDoUpdate({ target: baselines.id, set: { createdAt, ...baseline } });
    return baseline;
  }
}

const idOf = ({ clean, check, commits }: BaselineRequest) => clean.runId(check, commits);
