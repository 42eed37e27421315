// The harness's `test`, with the forge that `FORGE` names. forge.js says what a driver exports, hosted.js what a test can
// do to a repository, and proxy.js how it can disturb requests. Those three need no vitest.

import { test as base } from '../../support/harness.js';
import { withScratch } from '../../support/scratch.js';
import { TestForge } from './forge.js';

export { forgeKind } from './forge.js';
export { gitAs } from './hosted-git.js';

/** With a forge that no server knows of yet. */
export const testWithUnknownForge = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's needs from this pattern
  startedForge: [({}, use) => withScratch(async (scratch) => use(await TestForge.start(scratch))), { scope: 'file' }],

  async forge({ startedForge }, use) {
    await forOneTest(startedForge, use);
  },

  /** The first commit of `hosted`. */
  hostedFiles: { 'README.md': 'hello\n' },

  hosted: async ({ forge, hostedFiles }, use) => use(await forge.createRepository(hostedFiles)),
});

async function forOneTest(forge, use) {
  forge.requests.length = 0;
  await use(forge);
  forge.proxy.releaseAll();
}

/** Registers a clone with the project, and returns the repository's id. */
export async function register(api, path) {
  const { id } = await api.repositories.addFolder.mutate({ path });
  return id;
}

/** One poll of a repository, and all that follows from it. */
export async function pollRepository({ services }, forge, repositoryId) {
  await forge.settle();
  await services.forgePoller.pollNow(repositoryId);
  const followers = [services.fetcher, services.branches, services.intake, services.pullRequests];
  // Each can hand work to one before it.
  for (const follower of [...followers, ...followers]) await follower.drain();
}

export const test = testWithUnknownForge.extend({
  addedForge: [
    async ({ startedForge, server }, use) => {
      await startedForge.addTo(server.api);
      await use(startedForge);
    },
    { scope: 'file' },
  ],

  async forge({ addedForge }, use) {
    await forOneTest(addedForge, use);
  },

  async registered({ server, hosted, forge }, use) {
    // It outlives the test's own folder, since the server goes on reading its repositories.
    const path = await hosted.clone(forge.scratch);
    await use({ path, id: await register(server.api, path) });
  },

  /** For a test that counts polls or requests. No timer fires, so the server's own rounds do not come in between. */
  async frozenClock({ server, repositoryId: _registered }, use) {
    const thaw = server.clock.freeze();
    await server.services.forgePoller.drain();
    await server.services.fetcher.drain();
    await use(server.clock);
    thaw();
  },

  clone: ({ registered }, use) => use(registered.path),
  repositoryId: ({ registered }, use) => use(registered.id),
  poll: ({ server, forge, repositoryId }, use) => use(() => pollRepository(server, forge, repositoryId)),
});
