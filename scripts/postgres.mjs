// Makes sure that the tests have PostgreSQL's programs: those in POSTGRES_BIN, else Debian's package.
import { findPostgres } from '../test/support/cluster.js';
import { aptInstall } from './apt.mjs';

if (!findPostgres() && !process.env.POSTGRES_BIN) aptInstall('postgresql');
if (!findPostgres()) {
  console.error(
    'These tests need PostgreSQL 15 or newer. Install it, and set POSTGRES_BIN to the folder with its initdb.',
  );
  process.exit(1);
}
