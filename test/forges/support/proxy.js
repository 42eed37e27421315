import { once } from 'node:events';
import { createServer, request as httpRequest } from 'node:http';
import { buffer } from 'node:stream/consumers';

const GIT_PATH = /\/(info\/refs|git-upload-pack|git-receive-pack)(\?|$)/;

/** `matches` is a function of `{ method, path, body }`, or a pattern for a line such as `POST /api/v1/user?page=1`. */
const toPredicate = (matches) =>
  typeof matches === 'function' ? matches : ({ method, path }) => matches.test(`${method} ${path}`);

class Interception {
  /** The requests that it caught. */
  caught = [];

  constructor(matches, action, { once: isOnce = false, git: isForGit = false } = {}) {
    this.matches = toPredicate(matches);
    this.action = action;
    this.isOnce = isOnce;
    this.isForGit = isForGit;
    this.reached = new Promise((resolve) => {
      this.markReached = resolve;
    });
    this.released = new Promise((resolve) => {
      this.release = () => {
        this.isReleased = true;
        resolve();
      };
    });
  }

  /** Releases what is held by cutting its connection. */
  cut() {
    this.isCut = true;
    this.release();
  }

  catches(request) {
    if (this.isReleased || (this.isOnce && this.caught.length > 0)) return false;
    return GIT_PATH.test(request.path) === this.isForGit && this.matches(request);
  }
}

function toReply({ status, headers, body = { message: `Error ${status}` } }) {
  return {
    status,
    headers: { 'content-type': 'application/json', ...headers },
    body: typeof body === 'string' ? body : JSON.stringify(body),
  };
}

/** Stands between the product and a forge, notes each request to the API, and lets a test disturb them. */
export class ForgeProxy {
  /** `{ method, path, body, status }`, oldest first. `status` is null until a reply was sent. Git's are left out. */
  requests = [];
  /** The forge's own origin. */
  target = null;
  #interceptions = [];

  static async start(scratch) {
    const proxy = new ForgeProxy();
    const server = createServer((incoming, response) =>
      proxy.#serve(incoming, response).catch(() => response.destroy()),
    );
    // A busy machine must not close a connection just as a client uses it again.
    server.keepAliveTimeout = 0;
    await once(server.listen(0, '127.0.0.1'), 'listening');
    scratch.cleanups.push(() => server.close().closeAllConnections());
    proxy.url = `http://127.0.0.1:${server.address().port}`;
    return proxy;
  }

  /**
   * Disturbs the requests that match until `release()`, or with `{ once: true }` only the first. With `{ git: true }`
   * it catches git's requests instead of the API's. `reached` resolves with the first, once it is held or dealt with.
   *
   * - `{ status, headers, body }` answers in the forge's place.
   * - `'disconnect'` cuts the connection, and `'hang'` does so only on release. The forge sees neither.
   * - `'hold'` passes the request on only on release.
   * - `'holdReply'` passes it on at once, and the reply only on release.
   * - `'dropReply'` passes it on, and cuts the connection instead of replying.
   */
  intercept(matches, action, options) {
    const actions = ['disconnect', 'hang', 'hold', 'holdReply', 'dropReply'];
    if (!action.status && !actions.includes(action))
      throw new Error(`Give a status, or one of: ${actions.join(', ')}.`);
    const interception = new Interception(matches, action, options);
    this.#interceptions.push(interception);
    return interception;
  }

  releaseAll() {
    for (const interception of this.#interceptions.splice(0)) interception.release();
  }

  async #serve(incoming, response) {
    const body = await buffer(incoming);
    const request = { method: incoming.method, path: incoming.url, body: body.toString(), status: null };
    if (!GIT_PATH.test(request.path)) this.requests.push(request);
    const passOn = () => this.#passOn(incoming, body);
    const interception = this.#interceptions.find((candidate) => candidate.catches(request));
    const reply = await (interception ? disturb(interception, request, passOn) : passOn());
    if (!reply) return response.destroy();
    request.status = reply.status;
    response.writeHead(reply.status, reply.headers).end(reply.body);
  }

  /** With its `Host` as it is, by which the forge knows its public address. */
  async #passOn({ method, url, headers }, body) {
    const outgoing = httpRequest(this.target + url, { method, headers, agent: false });
    const [reply] = await once(outgoing.end(body), 'response');
    const { connection: _connection, 'keep-alive': _keepAlive, ...replyHeaders } = reply.headers;
    return { status: reply.statusCode, headers: replyHeaders, body: await buffer(reply) };
  }
}

/** Returns the reply, or null to cut the connection. */
async function disturb(interception, request, passOn) {
  const { action } = interception;
  interception.caught.push(request);
  const early = ['holdReply', 'dropReply'].includes(action) ? await passOn() : null;
  interception.markReached(request);
  if (['hang', 'hold', 'holdReply'].includes(action)) await interception.released;
  if (interception.isCut) return null;
  if (action === 'hold') return passOn();
  if (action === 'holdReply') return early;
  return action.status ? toReply(action) : null;
}
