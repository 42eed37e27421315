import type { Sql } from 'postgres';

/** Recovery after a crash replays at most about this much. */
const CHECKPOINT_BYTES = 16 * 2 ** 20;

/** What PostgreSQL's background processes do, of which PGlite has none. The thresholds follow autovacuum's. */
export async function runUpkeep(client: Sql) {
  const changed = await client<{ schema: string; name: string }[]>`
    select schemaname as schema, relname as name from pg_stat_all_tables
    where schemaname <> 'pg_toast' and greatest(n_dead_tup, n_mod_since_analyze) > 50 + n_live_tup / 5`;
  for (const { schema, name } of changed) await client`vacuum (analyze) ${client(schema)}.${client(name)}`;

  const [due] = await client`
    select from pg_control_checkpoint() where pg_current_wal_lsn() - redo_lsn > ${CHECKPOINT_BYTES}`;
  if (due) await client`checkpoint`;
}
