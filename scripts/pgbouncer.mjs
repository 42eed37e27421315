// Makes sure that the tests have PgBouncer: the one on PATH, else Debian's package.
import { findPgBouncer } from '../test/support/cluster.js';
import { aptInstall } from './apt.mjs';

if (!findPgBouncer()) aptInstall('pgbouncer');
if (!findPgBouncer()) {
  console.error('These tests need PgBouncer. Install it, and put it on PATH.');
  process.exit(1);
}
