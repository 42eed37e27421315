import { randomUUID } from 'node:crypto';
import { test as base } from './harness.js';
import { TestRunner } from './runners.js';

export { listedRunner } from './runners.js';

export const workspaceOf = async (task) => (await task.get()).workspace;

export const test = base.extend({
  /** Adds runners that have a `label` of this test's own, unless they are given others. */
  addRunner({ server, scratch }, use) {
    const label = randomUUID().slice(0, 8);
    return use(async (options) =>
      Object.assign(await TestRunner.add(server, scratch, { labels: [label], ...options }), { label }),
    );
  },
});
