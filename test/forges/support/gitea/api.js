/** Calls Gitea's API directly, as people's own tools do. A user has a token, or else a password. */
export class GiteaApi {
  constructor(target) {
    this.target = target;
  }

  async attempt(user, method, path, body) {
    const authorization = user.token ? `token ${user.token}` : `Basic ${btoa(`${user.login}:${user.password}`)}`;
    const response = await fetch(`${this.target}/api/v1${path}`, {
      method,
      headers: { authorization, 'content-type': 'application/json' },
      body: body && JSON.stringify(body),
    });
    return { ok: response.ok, status: response.status, text: await response.text() };
  }

  async call(user, method, path, body) {
    const { ok, status, text } = await this.attempt(user, method, path, body);
    if (!ok) throw new Error(`Gitea answered ${method} ${path} with ${status}: ${text}`);
    return text ? JSON.parse(text) : null;
  }

  async list(user, path) {
    const items = [];
    for (let page = 1; ; page++) {
      const more = await this.call(user, 'GET', `${path}${path.includes('?') ? '&' : '?'}page=${page}`);
      if (!more?.length) return items;
      items.push(...more);
    }
  }
}
