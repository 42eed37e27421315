// What only Gitea does, against the real one.

import { describe, expect } from 'vitest';
import { failure, test } from './support/client-fixtures.js';
import { forgeKind } from './support/forge.js';
import { registerRunner } from './support/gitea/runner.js';
import { ADMIN } from './support/gitea/server.js';

const WORKFLOW = 'name: CI\non: push\njobs:\n  build:\n    runs-on: test\n    steps:\n      - run: make\n';

describe.runIf(forgeKind === 'gitea')('Gitea', () => {
  test('a failed job of its own CI has a log, for an owner', async ({ forge, clientFor, hosted }) => {
    const client = clientFor(hosted.owner);
    const runner = await registerRunner(forge.driver, hosted.path);
    const commit = await hosted.commit('ci', { '.gitea/workflows/ci.yml': WORKFLOW });
    await expect.poll(() => runner.failJob(['Compiling', 'error: no rule for größe'])).toBe(true);

    await expect.poll(() => client.ciResults(hosted.path, commit)).toMatchObject([{ state: 'failed' }]);
    const [result] = await client.ciResults(hosted.path, commit);
    expect(result).toMatchObject({ name: 'CI / build (push)', url: expect.stringContaining(`${hosted.url}/actions/`) });
    expect(await client.logEnd(hosted.path, result, 25)).toBe('error: no rule for größe\n');
    expect(await clientFor(forge.bot).ciResults(hosted.path, commit)).toEqual([{ ...result, jobId: null }]);
  });

  test('a member of a team that only reads is never taken for a writer', async ({ forge, client }) => {
    const administer = (...request) => forge.driver.api.call(ADMIN, ...request);
    const organization = `org-${forge.bot.login}`;
    const path = `${organization}/shop`;
    async function addTeam(permission, { login }) {
      const team = {
        name: permission,
        permission,
        includes_all_repositories: true,
        units: ['repo.code', 'repo.pulls'],
      };
      const { id } = await administer('POST', `/orgs/${organization}/teams`, team);
      await administer('PUT', `/teams/${id}/members/${login}`);
    }
    await administer('POST', '/orgs', { username: organization });
    await administer('POST', `/orgs/${organization}/repos`, { name: 'shop' });
    await administer('PUT', `/repos/${path}/collaborators/${forge.bot.login}`, { permission: 'write' });
    await addTeam('write', forge.reviewer);
    expect(await client.canWrite(path, forge.reviewer.login)).toBe(true);

    const reader = await forge.addUser();
    await addTeam('read', reader);
    expect((await failure(client.canWrite(path, reader.login))).message).toContain('an owner of the organization');
    const owners = (await administer('GET', `/orgs/${organization}/teams`)).find(({ name }) => name === 'Owners');
    await administer('PUT', `/teams/${owners.id}/members/${forge.bot.login}`);
    expect(await client.canWrite(path, reader.login)).toBe(false);
    expect(await client.canWrite(path, forge.reviewer.login)).toBe(true);
  });

  test('a reply does not publish a review that its author is still writing', async ({ forge, clientFor, hosted }) => {
    await hosted.commit('fix', { 'README.md': 'hallo\n' });
    const { number } = await hosted.openPull({ branch: 'fix' });
    await hosted.review(number, { comments: [{ file: 'README.md', line: 1, body: 'Why?' }] });
    const draft = {
      event: 'PENDING',
      body: 'Draft',
      comments: [{ path: 'README.md', new_position: 1, body: 'Draft' }],
    };
    await forge.driver.api.call(forge.bot, 'POST', `/repos/${hosted.path}/pulls/${number}/reviews`, draft);

    const client = clientFor(forge.bot);
    const [thread] = await client.threads(hosted.path, number);
    await client.reply(hosted.path, number, thread, 'Because.');
    const threads = await client.threads(hosted.path, number);
    expect(threads.flatMap(({ comments }) => comments.map(({ body }) => body))).toEqual(['Why?', 'Because.']);
  });
});
