import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

const read = (name) => readFileSync(join('drizzle', name));
const digestOf = (name) => createHash('sha256').update(read(name)).digest('hex');

/** The migrations, in order. A snapshot counts too: backups take their tables from it. */
export const readMigrations = () =>
  JSON.parse(read('meta/_journal.json')).entries.map((entry) => ({
    entry,
    sql: digestOf(`${entry.tag}.sql`),
    snapshot: digestOf(`meta/${String(entry.idx).padStart(4, '0')}_snapshot.json`),
  }));
