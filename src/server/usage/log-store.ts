import { and, eq, sql } from 'drizzle-orm';
import { groupBy } from '@/domain/group-by';
import { among } from '../db/among';
import type { Db } from '../db/database';
import { insertMany } from '../db/insert-many';
import { logs, rollups } from '../db/schema/usage';
import type { LastRead, LogSummary } from './logs/scan';
import type { Rollup, Tally } from './logs/tally';

const toBytes = ({ buffer, byteOffset, byteLength }: Float64Array) => Buffer.from(buffer, byteOffset, byteLength);
const toMarks = (bytes: Buffer) => new Float64Array(Uint8Array.from(bytes).buffer);

export interface KnownLog extends LastRead {
  tally: Tally;
}

export async function readKnownLogs(db: Db, projectId: string) {
  const rows = await db.select().from(logs).where(eq(logs.projectId, projectId));
  const byLog = groupBy(await db.select().from(rollups).where(eq(rollups.projectId, projectId)), (row) => row.logKey);
  const rollupsOf = (key: string, sealed: boolean) =>
    (byLog.get(key) ?? [])
      .filter(({ isSealed }) => isSealed === sealed)
      .map(
        ({ slot, day, model, cost, longCacheWrite, isUnattributed, input, cacheWrite, cacheRead, output }): Rollup => {
          const tokens = { input, cacheWrite, cacheRead, output };
          return { slot, day, model, cost, longCacheWrite, isUnattributed, tokens };
        },
      );
  return new Map(
    rows.map(({ key, stamp, isUncertain, marks, sealedMarks }): [string, KnownLog] => {
      const current = { marks: toMarks(marks), rollups: rollupsOf(key, false) };
      const sealed = { marks: toMarks(sealedMarks), rollups: rollupsOf(key, true) };
      return [key, { stamp, isUncertain, tally: { current, sealed } }];
    }),
  );
}

/** Replaces what is stored for these logs. One that no longer names a session keeps the one that it had. */
export async function storeLogs(db: Db, projectId: string, read: (LogSummary & { observedId: string | null })[]) {
  const rows = read.map(({ key, path, stamp, observedId, subagents, malformedLines, isUncertain, tally }) => ({
    projectId,
    key,
    path,
    stamp,
    observedId,
    subagents,
    malformedLines,
    isUncertain,
    marks: toBytes(tally.current.marks),
    sealedMarks: toBytes(tally.sealed.marks),
  }));
  await insertMany(
    db,
    logs,
    rows,
    sql`on conflict (key, project_id) do update set
      path = excluded.path, stamp = excluded.stamp, subagents = excluded.subagents, marks = excluded.marks,
      sealed_marks = excluded.sealed_marks, malformed_lines = excluded.malformed_lines,
      is_uncertain = excluded.is_uncertain, observed_id = coalesce(excluded.observed_id, logs.observed_id)`,
  );
  const keys = read.map(({ key }) => key);
  await db.delete(rollups).where(and(eq(rollups.projectId, projectId), among(rollups.logKey, keys)));
  await insertMany(
    db,
    rollups,
    read.flatMap(({ key: logKey, tally: { current, sealed } }) =>
      [current, sealed].flatMap((part) =>
        part.rollups.map(({ tokens, ...row }) => ({ ...row, ...tokens, projectId, logKey, isSealed: part === sealed })),
      ),
    ),
  );
}
