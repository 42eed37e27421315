import { eq } from 'drizzle-orm';
import { KeyedQueue } from '@/common/keyed-queue';
import { digest } from '@/common/secret';
import { storable } from '@/domain/storable';
import type { Db } from '../../db/database';
import { raceRuns } from '../../db/schema/races';
import { isLasting, type RunSharing } from './clean-runs';

/** Runs each check once on each tree, for all the entrants of a race and their cross-examination. */
export class RaceRuns {
  private readonly running = new KeyedQueue();

  constructor(private readonly db: Db) {}

  /** With `isRerun`, a stored run is made again and replaced. */
  of({ projectId, raceId }: { projectId: string; raceId: string }, { isRerun = false } = {}): RunSharing {
    const { db } = this;
    return (runId, signal, run) => {
      const id = digest(`${raceId} ${runId}`);
      return this.running.runUnlessAborted(id, signal, async () => {
        const [stored] = isRerun ? [] : await db.select().from(raceRuns).where(eq(raceRuns.id, id));
        if (stored) return stored.made;
        const made = storable(await run());
        if (!isLasting(made.run)) return made;
        await db
          .insert(raceRuns)
          .values({ id, projectId, raceId, made })
          .onConflictDoUpdate({ target: raceRuns.id, set: { made } });
        return made;
      });
    };
  }
}
