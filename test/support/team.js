import { apiClient } from './clients.js';

export const PASSWORD = 'a long password';

export const post = (server, path, body, headers) =>
  fetch(server.url + path, { method: 'POST', body: JSON.stringify(body), headers });

export const cookieOf = (response) => ({ cookie: response.headers.get('set-cookie').split(';')[0] });

export const errorOf = async (response) => (await (await response).json()).error;

export const inProject = (name) => ({ 'x-taskproof-project': Buffer.from(name).toString('base64url') });

export const accountOf = (name) => ({ name, email: `${name.toLowerCase()}@example.com`, password: PASSWORD });

/** The browser that a reply has just signed in. */
export async function browserOf(server, response) {
  const headers = cookieOf(await response);
  const api = apiClient(server.url, headers);
  return { ...(await api.project.me.query()), headers, api };
}

export const claimOwner = (server) =>
  browserOf(
    server,
    post(server, '/auth/claim', { ...accountOf('Owner'), token: new URL(server.ownerLink).hash.slice(1) }),
  );

/** Someone new, who came in by invitation. */
export async function invite(server, name, role, by = server.api) {
  const { token } = await by.team.invite.mutate({ role });
  return browserOf(server, post(server, '/auth/join', { token, account: accountOf(name) }));
}

/** The owner of a project of their own, who is in no other. */
export async function outsider(server, name) {
  await server.api.project.create.mutate({ name });
  return invite(server, name, 'owner', apiClient(server.url, { ...server.headers, ...inProject(name) }));
}
