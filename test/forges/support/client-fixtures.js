import { expect } from 'vitest';
import { createGiteaClient } from '@/server/forges/clients/gitea';
import { createGitHubClient } from '@/server/forges/clients/github';
import { createGitLabClient } from '@/server/forges/clients/gitlab';
import { ForgeError } from '@/server/forges/forge-error';
import { JumpingClock } from '../../support/clock.js';
import { testWithUnknownForge } from './fixtures.js';

const creators = { gitea: createGiteaClient, github: createGitHubClient, gitlab: createGitLabClient };

/** For a test of a client alone. `client` has the bot's token. */
export const test = testWithUnknownForge.extend({
  async clientFor({ forge }, use) {
    const closing = new AbortController();
    const connection = { url: forge.url, clock: new JumpingClock(), signal: closing.signal };
    await use(({ token }) => creators[forge.kind]({ ...connection, token }));
    closing.abort();
  },

  client: ({ forge, clientFor }, use) => use(clientFor(forge.bot)),
});

/** The `ForgeError` with which a call must fail. */
export async function failure(call) {
  const outcome = await call.catch((error) => error);
  expect(outcome).toBeInstanceOf(ForgeError);
  return outcome;
}
