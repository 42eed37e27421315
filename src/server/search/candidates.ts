// GIN returns its matches in no order, so sorting them would read every message that has a common word. Each entry
// therefore also has keys for its time, and the index is asked for one stretch of time after another, newest first.
import { sql } from 'drizzle-orm';
import { type Db, only } from '../db/database';
import { searchEntries } from '../db/schema/search';
import { PERIODS_IN_PARENT, periodKey, periodOf, TOP_LEVEL } from './index-keys';

/** A period with more matches than this is not read whole, but by the shorter periods in it. */
const MOST_AT_ONCE = 100;

/** A message that has all of a query's keys. Its fields, in this order, are also the order of the results. */
export interface Candidate {
  saidAt: number;
  position: number;
  messageId: string;
}

/** Periods of one level, from `first` to `last`. */
interface Stretch {
  level: number;
  first: number;
  last: number;
}

const newestFirst = (a: Candidate, b: Candidate) =>
  b.saidAt - a.saidAt ||
  b.position - a.position ||
  Number(b.messageId > a.messageId) - Number(b.messageId < a.messageId);

const integers = (values: number[]) => sql`${`{${values.join()}}`}::text::int[]`;

/** Asks the index for one period after another, newest first, and stops at the limit. */
function readStretch(db: Db, keys: number[], { level, first, last }: Stretch, limit: number | null) {
  const periodKeys = Array.from({ length: last - first + 1 }, (_, index) => periodKey(last - index, level));
  // The period's condition comes first. The other way round, words that seldom meet take ten times as long.
  return db.execute<{ saidAt: number; position: number; messageId: string }>(sql`
    select said_at::float8 as "saidAt", position, message_id as "messageId"
    from unnest(${integers(periodKeys)}) as period, lateral (
      select said_at, position, message_id from ${searchEntries}
      where keys @> array[period] and keys @> ${integers(keys)}
      limit ${limit}
    ) as found
    limit ${limit}
  `);
}

async function* candidatesIn(db: Db, keys: number[], stretch: Stretch): AsyncGenerator<Candidate[]> {
  const { level, first } = stretch;
  const found = (await readStretch(db, keys, stretch, MOST_AT_ONCE)).toSorted(newestFirst);
  const oldest = found[MOST_AT_ONCE - 1];
  if (!oldest) return yield found;

  // The limit cut one period short. Those after it are whole.
  const period = periodOf(oldest.saidAt, level);
  yield found.filter(({ saidAt }) => periodOf(saidAt, level) > period);
  if (level === 0) {
    yield (await readStretch(db, keys, { level, first: period, last: period }, null)).toSorted(newestFirst);
  } else {
    const firstChild = period * PERIODS_IN_PARENT;
    yield* candidatesIn(db, keys, { level: level - 1, first: firstChild, last: firstChild + PERIODS_IN_PARENT - 1 });
  }
  if (period > first) yield* candidatesIn(db, keys, { level, first, last: period - 1 });
}

/** Ever longer stretches, which together reach from the newest time back to the oldest. */
function* stretchesBetween(oldest: number, newest: number): Generator<Stretch> {
  let last = periodOf(newest, 0);
  for (let level = 0; level <= TOP_LEVEL && last >= periodOf(oldest, level); level++) {
    const parent = Math.floor(last / PERIODS_IN_PARENT);
    yield { level, first: level === TOP_LEVEL ? periodOf(oldest, level) : parent * PERIODS_IN_PARENT, last };
    last = parent - 1;
  }
}

/** Groups of candidates that come after `cursor`, newest first. Call it in a transaction. */
export async function* findCandidates(db: Db, projectId: string, keys: number[], cursor: Candidate | null) {
  // With a limit, the planner would hope to meet common keys early in the table, and could read all of it.
  const { oldest, newest } = only(
    await db.execute<{ oldest: number | null; newest: number | null }>(sql`
      select set_config('enable_seqscan', 'off', true),
        (select min(said_at) from ${searchEntries} where project_id = ${projectId})::float8 as oldest,
        (select max(said_at) from ${searchEntries} where project_id = ${projectId})::float8 as newest
    `),
  );
  if (oldest === null || newest === null) return;
  for (const stretch of stretchesBetween(oldest, Math.min(newest, cursor?.saidAt ?? newest))) {
    for await (const group of candidatesIn(db, keys, stretch))
      yield group.filter((candidate) => !cursor || newestFirst(cursor, candidate) < 0);
  }
}
