// A forge for a test of any runner. Each kind has a driver, a module that exports:
//
//   start(scratch, { url })    `url` is the proxy's, by which the forge must call itself. It resolves with:
//     target                   the origin on which the forge listens, for its API and for git at `/PATH.git`
//     addUser({ readOnly })    → { login, token }; with `readOnly`, the token's scopes allow no write
//     createRepository({ owner, name, isPrivate })    → an empty repository
//     settle()                 optional: resolves once the forge has done what it does in the background
//
// A repository has a `path`, and the methods that hosted.js calls on it. Any of them may return a promise.

import { Hosted } from './hosted.js';
import { ForgeProxy } from './proxy.js';

const drivers = {
  gitea: () => import('./gitea/driver.js'),
  github: () => import('./stand-ins/github.js'),
  gitlab: () => import('./stand-ins/gitlab.js'),
};

export const forgeKind = process.env.FORGE ?? 'github';
if (!Object.hasOwn(drivers, forgeKind)) throw new Error(`FORGE must be one of: ${Object.keys(drivers).join(', ')}.`);

export class TestForge {
  #repositories = 0;

  static async start(scratch, kind = forgeKind) {
    const proxy = await ForgeProxy.start(scratch);
    const driver = await (await drivers[kind]()).start(scratch, { url: proxy.url });
    proxy.target = driver.target;
    const forge = Object.assign(new TestForge(), {
      kind,
      scratch,
      proxy,
      driver,
      url: proxy.url,
      target: driver.target,
    });
    forge.bot = await forge.addUser();
    forge.owner = await forge.addUser();
    forge.reviewer = await forge.addUser();
    return forge;
  }

  get requests() {
    return this.proxy.requests;
  }

  /** See `ForgeProxy.intercept`. */
  intercept = (matches, action, options) => this.proxy.intercept(matches, action, options);

  addUser = async ({ readOnly = false } = {}) => this.driver.addUser({ readOnly });

  settle = async () => this.driver.settle?.();

  /** With one commit on main. The bot and the reviewer can write. */
  async createRepository(files = { 'README.md': 'hello\n' }, { name, isPrivate = false } = {}) {
    const { owner, reviewer, bot } = this;
    const fields = { owner, name: name ?? `shop-${++this.#repositories}`, isPrivate };
    const hosted = new Hosted(this, await this.driver.createRepository(fields), { owner, reviewer });
    await Promise.all([hosted.addWriter(bot), hosted.addWriter(reviewer), hosted.begin(files)]);
    return hosted;
  }

  /** Adds it to the project of that API client, with the bot's token. */
  async addTo(api) {
    const { id } = await api.forges.add.mutate({ kind: this.kind, url: this.url, token: this.bot.token });
    this.id = id;
  }
}
