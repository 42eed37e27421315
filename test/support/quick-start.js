// Tests start hundreds of embedded databases, and thousands of processes. These make each start cheap.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { readMigrationFiles } from 'drizzle-orm/migrator';

/** Otherwise V8 spends half of a short-lived program's time on optimising code that it hardly runs again. */
export const QUICK_START_FLAGS = ['--liftoff-only', '--no-opt'];

export const WORKER_FLAGS = [
  // A test worker lives longer, so it optimises what is hot.
  '--wasm-tiering-budget=100000000',
  // Threads that collect garbage only compete with other tests. With more room, there are fewer collections.
  '--single-threaded-gc',
  '--min-semi-space-size=64',
  '--max-semi-space-size=64',
];

/** Starting a child copies the parent's page tables. With one heap for all threads, glibc needs fewer. */
export const QUICK_FORK_ENV = { MALLOC_ARENA_MAX: '1' };

const pglite = JSON.parse(readFileSync('package.json', 'utf8')).dependencies['@electric-sql/pglite'];
const migrations = readMigrationFiles({ migrationsFolder: 'drizzle' }).map(({ hash }) => hash);
const schema = createHash('sha256').update(migrations.join()).digest('hex').slice(0, 8);

/** Databases to copy, which `global-setup.js` makes. */
export const templates = {
  empty: resolve('.cache', `empty-database-${pglite}`),
  migrated: resolve('.cache', `migrated-database-${pglite}-${schema}`),
};
