import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { startGitServer } from '../support/git-server.js';
import { git, writeFiles, writeScript } from '../support/scratch.js';
import { test } from './support/fixtures.js';

const filesWith = (folder, text) =>
  readdirSync(folder, { recursive: true })
    .map((name) => join(folder, name))
    .filter((file) => statSync(file).isFile() && readFileSync(file, 'utf8').includes(text));

const repositoryOf = async ({ api }, id) => (await api.repositories.list.query()).find((each) => each.id === id);

async function personOf({ api }, role) {
  const { id: userId, project } = await api.project.me.query();
  return { kind: 'person', projectId: project.id, userId, name: 'Ann', role, channel: 'browser' };
}

test('a private repository is found, cloned and fetched with the token, which is kept nowhere', async ({
  server,
  scratch,
  forge,
}) => {
  const home = server.env.HOME;
  writeScript(scratch.root, 'reference-transaction', `env > ${home}/seen-by-a-hook`);
  writeFiles(home, { '.gitconfig': `[credential]\nhelper = store\n[core]\nhooksPath = ${scratch.root}\n` });
  scratch.cleanups.push(() => writeFiles(home, { '.gitconfig': '' }));
  const hosted = await forge.createRepository(undefined, { name: 'secret-plans', isPrivate: true });
  const search = async () =>
    (await server.api.repositories.searchForge.query({ forgeId: forge.id, search: 'secret' })).repositories;
  expect(await search()).toMatchObject([{ path: hosted.path, url: hosted.cloneUrl, isPrivate: true, isAdded: false }]);

  const link = { forgeId: forge.id, path: hosted.path };
  const ensureCloned = async (role) =>
    server.services.repositoryCommands.ensureCloned(await personOf(server, role), link);
  await expect(ensureCloned('member')).rejects.toMatchObject({ code: 'forbidden' });
  const { id, path, ...cloned } = await ensureCloned('owner');
  expect(cloned).toMatchObject({ isClone: true, forgeId: forge.id, forgePath: hosted.path });
  expect((await ensureCloned('member')).id).toBe(id);
  expect(await search()).toMatchObject([{ isAdded: true }]);

  const commit = await hosted.commit('main', { 'plan.txt': 'A plan\n' });
  await server.api.repositories.fetch.mutate({ repositoryId: id });
  expect(git(path, 'rev-parse', 'HEAD')).toBe(commit);
  expect([path, home].flatMap((folder) => filesWith(folder, forge.bot.token))).toEqual([]);
  expect(existsSync(join(home, 'seen-by-a-hook'))).toBe(false);
});

test('a refused token is named, is not shown, and follows no redirect to another host', async ({
  server,
  scratch,
  forge,
  repositoryId,
}) => {
  const fetch = async () => (await server.api.repositories.fetch.mutate({ repositoryId })).lastFetch.problem;
  const headers = { 'www-authenticate': 'Basic realm="git"', 'content-type': 'text/plain' };
  const refusal = forge.intercept(/./, { status: 401, headers, body: `Bad token ${forge.bot.token}` }, { git: true });
  const refused = await fetch();
  expect(refused.cause).toBe('token');
  expect(refused.detail).not.toContain(forge.bot.token);
  refusal.release();

  const other = await startGitServer(scratch, { name: 'ann', password: 'open-sesame' });
  const location = `${other.url}info/refs?service=git-upload-pack`;
  forge.intercept(/./, { status: 302, headers: { location } }, { git: true });
  expect(await fetch()).not.toBeNull();
  expect(other.requests.map((request) => request.headers.authorization)).toEqual([undefined]);
});

test('the link follows the remote that main tracks, and the project’s forges', async ({
  server,
  forge,
  hosted,
  clone,
  repositoryId,
}) => {
  const { api, services } = server;
  const linkOf = async () => {
    await services.fetcher.drain();
    const { forgeId, forgePath } = await repositoryOf(server, repositoryId);
    return forgeId && forgePath;
  };
  expect(await linkOf()).toBe(hosted.path);

  const upstream = await forge.createRepository();
  git(clone, 'remote', 'add', 'upstream', upstream.cloneUrl);
  await api.repositories.fetch.mutate({ repositoryId });
  expect(await linkOf()).toBe(hosted.path);
  git(clone, 'branch', '--unset-upstream');
  await api.repositories.fetch.mutate({ repositoryId });
  expect(await linkOf()).toBe(upstream.path);

  await api.forges.remove.mutate({ forgeId: forge.id });
  expect(await linkOf()).toBeNull();
  await forge.addTo(api);
  expect(await linkOf()).toBe(upstream.path);
});
