import { randomBytes } from 'node:crypto';
import { GiteaApi } from './api.js';
import { GiteaRepository } from './repository.js';
import { ADMIN, startGitea } from './server.js';

/** The run's Gitea if it has one, and else one that ends with `scratch`. */
export async function start(scratch, { url }) {
  const target = process.env.TEST_GITEA_URL ?? (await startGitea(scratch));
  const api = new GiteaApi(target);

  async function addUser({ readOnly }) {
    const login = `user${randomBytes(4).toString('hex')}`;
    const password = randomBytes(12).toString('hex');
    const account = { username: login, email: `${login}@example.com`, password, must_change_password: false };
    await api.call(ADMIN, 'POST', '/admin/users', account);
    const access = readOnly ? 'read' : 'write';
    const scopes = ['read:user', 'read:organization', `${access}:repository`, `${access}:issue`];
    const { sha1 } = await api.call({ login, password }, 'POST', `/users/${login}/tokens`, { name: 'test', scopes });
    return { login, token: sha1, password };
  }

  async function createRepository({ owner, name, isPrivate }) {
    const fields = { name, private: isPrivate, default_branch: 'main' };
    const { full_name: path } = await api.call(ADMIN, 'POST', `/admin/users/${owner.login}/repos`, fields);
    return new GiteaRepository({ api, forgeUrl: url, path, owner });
  }

  return { target, api, addUser, createRepository };
}
