import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { sql } from 'drizzle-orm';
import { drizzle } from 'drizzle-orm/postgres-js';
import { expect } from 'vitest';
import { openEmbedded } from '@/server/db/embedded';
import { runUpkeep } from '@/server/db/upkeep';
import { test as base } from '../support/harness.js';
import { postgresUrl } from '../support/scratch.js';

const test = base
  .extend({
    async database({ scratch }, use) {
      const folder = join((await scratch.storage()).dataDir, 'database');
      const { client, close } = await openEmbedded(folder);
      await client`create table notes (id int primary key, text text)`;
      await use({ client, folder });
      await close();
    },
  })
  .skipIf(postgresUrl);

test('statements are prepared, in a transaction too, and work again after one fails', async ({
  database: { client },
}) => {
  const db = drizzle(client);
  const add = (id) => db.transaction((tx) => tx.execute(sql`insert into notes (id) values (${id})`));
  await add(1);
  await expect(add(1)).rejects.toMatchObject({ cause: { code: '23505' } });
  await add(2);
  expect(await db.execute(sql`select id from notes where id > ${0} order by id`)).toEqual([{ id: 1 }, { id: 2 }]);
  expect(
    await client`
    select (generic_plans + custom_plans)::int as runs from pg_prepared_statements
    where statement ~ '^(insert into|select id from) notes' order by statement`,
  ).toEqual([{ runs: 3 }, { runs: 1 }]);
});

test(
  'rows that are rewritten again and again grow neither their table nor the write-ahead log',
  { tags: 'slow' },
  async ({ database }) => {
    const { client, folder } = database;
    await client`insert into notes select n, repeat('x', 1000) from generate_series(1, 10000) n`;
    const sizes = [];
    for (let round = 0; round < 8; round++) {
      await client`update notes set text = repeat(${round}::text, 1000)`;
      await client`select pg_stat_force_next_flush()`;
      await runUpkeep(client);
      sizes.push((await client`select pg_table_size('notes')::int as size`)[0].size);
    }
    expect(Math.max(...sizes)).toBeLessThan(sizes[0] * 1.2);
    const segments = readdirSync(join(folder, 'pg_wal')).filter((name) => /^[\dA-F]{24}$/.test(name));
    expect(segments.length).toBeLessThanOrEqual(5);
  },
  120_000,
);
