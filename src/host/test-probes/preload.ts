// Every Node program of a check loads this first, through NODE_OPTIONS. In all but a test runner it does nothing.
import { realpathSync } from 'node:fs';
import { isMainThread } from 'node:worker_threads';
import { watchJest } from './jest';
import { watchMocha } from './mocha';
import { watchNodeTest } from './node-test';
import { watchVitest } from './vitest';

function findEntry() {
  const entry = process.argv[1] ?? '';
  try {
    return realpathSync(entry);
  } catch {
    return entry;
  }
}

/** The shim of `node` has left PATH to find the real program. The scripts that this program starts need it again. */
function restoreShim() {
  const { PATH, TASKPROOF_TEST_NODE_SHIM: shim } = process.env;
  if (shim && PATH && !PATH.split(':').includes(shim)) process.env.PATH = `${shim}:${PATH}`;
}

if (isMainThread && process.env.TASKPROOF_TEST_EVENTS) {
  restoreShim();
  const entry = findEntry();
  const vitestFolder = /^(.*\/vitest)\/(vitest\.mjs|dist\/cli\.js)$/.exec(entry)?.[1];
  if (vitestFolder) watchVitest(vitestFolder);
  else if (/\/node_modules\/(jest|jest-cli|react-scripts|@craco\/craco)\//.test(entry)) watchJest();
  else if (/\/node_modules\/mocha\//.test(entry)) watchMocha();
  else watchNodeTest(entry);
}
