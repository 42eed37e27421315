import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

// The package names itself, so this holds in the bundle and in the source tree alike.
const require = createRequire(import.meta.url);
const root = dirname(require.resolve('taskproof/package.json'));
const manifest: { version: string } = require('taskproof/package.json');

export const installation = {
  root,
  version: manifest.version,
  migrations: join(root, 'drizzle'),
  program: join(root, 'dist/taskproof.js'),
  pages: join(root, 'dist/pages'),
  databaseWorker: join(root, 'dist/database-worker.js'),
  importWorker: join(root, 'dist/import-worker.js'),
  junitWorker: join(root, 'dist/junit-worker.js'),
  worker: join(root, 'dist/worker.cjs'),
  bridge: join(root, 'dist/bridge.cjs'),
  testProbes: join(root, 'dist/test-probes'),
  demoAgent: join(root, 'dist/demo-agent.js'),
};
