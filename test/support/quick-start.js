// Tests start hundreds of embedded databases. These make each start cheap.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { readMigrationFiles } from 'drizzle-orm/migrator';

/** Otherwise V8 spends half of a start on optimising WebAssembly that a short-lived server hardly runs again. */
export const QUICK_START_FLAGS = ['--wasm-tiering-budget=100000000'];

const pglite = JSON.parse(readFileSync('package.json', 'utf8')).dependencies['@electric-sql/pglite'];
const migrations = readMigrationFiles({ migrationsFolder: 'drizzle' }).map(({ hash }) => hash);
const schema = createHash('sha256').update(migrations.join()).digest('hex').slice(0, 8);

/** Databases to copy, which `global-setup.js` makes. */
export const templates = {
  empty: resolve('.cache', `empty-database-${pglite}`),
  migrated: resolve('.cache', `migrated-database-${pglite}-${schema}`),
};
