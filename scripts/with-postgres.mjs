// Runs a command with TEST_DATABASE_URL set to a PostgreSQL that lives only as long as the command.
import { startCluster } from '../test/support/cluster.js';
import { Scratch } from '../test/support/scratch.js';
import { attempt } from './run.mjs';

// Ctrl-C reaches the command too. This process stays, to stop the database.
process.on('SIGINT', () => {});

const [program, ...args] = process.argv.slice(2);
const scratch = new Scratch();
try {
  const { url } = await startCluster(scratch);
  process.exitCode = attempt(program, args, { TEST_DATABASE_URL: url }) ? 0 : 1;
} finally {
  await scratch.remove();
}
