import { setMaxListeners } from 'node:events';
import { phrase } from '@/domain/phrase';
import { ForgeError } from '../forge-error';
import { type Answer, isHtml, isJson, parseJson } from './answer';
import { AnswerCache } from './answer-cache';
import type { ForgeConnection } from './connection';
import { away, failureOf, notAnApi, unreachable } from './failures';

export const TIME_LIMIT_SECONDS = 30;
export const MAX_BODY_MEGABYTES = 16;
const MAX_REDIRECTS = 5;

/** After these, a write was not made, and is meant to go to the new address as it is. */
const MOVED = [301, 307, 308];
const REDIRECTS = [...MOVED, 302, 303];

interface Outgoing {
  url: URL;
  method: string;
  headers: Headers;
  body: ArrayBuffer | null;
}

/**
 * The `fetch` of one client. It resolves only with a success, fails only with a `ForgeError`, and repeats nothing.
 * The token goes only to the origin of `apiUrl`, which differs from the web address on github.com.
 */
export function createForgeFetch(connection: ForgeConnection, apiUrl = connection.url): typeof fetch {
  const apiOrigin = new URL(apiUrl).origin;
  const cache = new AnswerCache();
  // Each request that is under way listens to it.
  setMaxListeners(0, connection.signal);

  /** Of a text that is too long, such as a job's log, the end is kept. */
  async function read(response: Response): Promise<Answer> {
    const { status, headers } = response;
    const chunks: Uint8Array[] = [];
    let bytes = 0;
    for await (const chunk of response.body ?? []) {
      chunks.push(chunk);
      bytes += chunk.length;
      while (bytes > MAX_BODY_MEGABYTES * 1024 * 1024) {
        if (isJson(headers)) throw away(connection, phrase`sent an answer of more than ${MAX_BODY_MEGABYTES} MB.`);
        bytes -= chunks.shift()?.length ?? 0;
      }
    }
    return { status, headers, body: Buffer.concat(chunks) };
  }

  const sentElsewhere = ({ origin }: URL) =>
    away(connection, phrase`sends requests on to ${origin}, which is not given the token. Check the forge's address.`);

  async function followRedirects(request: Outgoing, signal: AbortSignal) {
    let { url } = request;
    let hasLeft = false;
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const { method, body } = request;
      const headers = hasLeft ? {} : request.headers;
      const answer = await read(await fetch(url, { method, headers, body, signal, redirect: 'manual' }));
      const location = REDIRECTS.includes(answer.status) && answer.headers.get('location');
      if (!location) {
        // Only a download, such as a log, is expected from elsewhere. What else is said there is not the forge's word.
        const isDownload = answer.status === 200 && !isJson(answer.headers) && !isHtml(answer.headers);
        if (hasLeft && !isDownload) throw sentElsewhere(url);
        return answer;
      }
      url = new URL(location, url);
      hasLeft ||= url.origin !== apiOrigin;
      if (method !== 'GET' && hasLeft) throw sentElsewhere(url);
      if (method !== 'GET' && !MOVED.includes(answer.status)) throw notAnApi(connection);
    }
    throw away(connection, phrase`redirects without end.`);
  }

  async function sendInTime(request: Outgoing) {
    const ending = new AbortController();
    const onClose = () => ending.abort(away(connection, phrase`was not waited for, because Taskproof is closing.`));
    const cancelTimer = connection.clock.after(TIME_LIMIT_SECONDS * 1000, () =>
      ending.abort(away(connection, phrase`did not answer within ${TIME_LIMIT_SECONDS} seconds.`)),
    );
    connection.signal.addEventListener('abort', onClose);
    if (connection.signal.aborted) onClose();
    try {
      return await followRedirects(request, ending.signal);
    } catch (error) {
      if (ending.signal.aborted) throw ending.signal.reason;
      throw error instanceof ForgeError ? error : unreachable(error, connection);
    } finally {
      cancelTimer();
      connection.signal.removeEventListener('abort', onClose);
    }
  }

  function requireSuccess(answer: Answer) {
    if (answer.status >= 300) throw failureOf(answer, connection);
    if (answer.body.length === 0) return answer;
    // The libraries would hand on a page or broken JSON as if it were data.
    if (isHtml(answer.headers) || (isJson(answer.headers) && parseJson(answer) === undefined))
      throw notAnApi(connection);
    return answer;
  }

  async function getIfChanged(request: Outgoing) {
    const key = `${request.headers.get('accept')} ${request.url}`;
    const earlier = cache.get(key);
    const etag = earlier?.headers.get('etag');
    if (etag) request.headers.set('if-none-match', etag);
    const fresh = await sendInTime(request);
    const answer = earlier && fresh.status === 304 ? confirmed(earlier, fresh) : requireSuccess(fresh);
    if (isJson(answer.headers)) cache.set(key, answer);
    return answer;
  }

  return async (input, init) => {
    // Such a character cannot be sent in a header, and the error for that would quote the token.
    if (!/^[!-~]+$/.test(connection.token))
      throw new ForgeError('token', phrase`The token is empty, or has a space or a character that no token has.`);
    const request = await toOutgoing(new Request(input, init));
    // A link to the next page can name any address.
    if (request.url.origin !== apiOrigin) throw sentElsewhere(request.url);
    const answer = request.method === 'GET' ? await getIfChanged(request) : requireSuccess(await sendInTime(request));
    return toResponse(answer, request.url);
  };
}

async function toOutgoing(request: Request): Promise<Outgoing> {
  return {
    url: new URL(request.url),
    method: request.method,
    headers: new Headers(request.headers),
    body: request.body && (await request.arrayBuffer()),
  };
}

/** An ETag covers only the body. A page can stay the same while more pages follow, so newer headers count. */
function confirmed(earlier: Answer, notModified: Answer): Answer {
  const headers = new Headers(earlier.headers);
  for (const [name, value] of notModified.headers) if (!name.startsWith('content-')) headers.set(name, value);
  return { ...earlier, headers };
}

function toResponse({ status, headers, body }: Answer, url: URL) {
  const response = new Response(body.length > 0 ? new Uint8Array(body) : null, { status, headers });
  // Octokit's paging reads it, and the constructor cannot set it.
  return Object.defineProperty(response, 'url', { value: url.href });
}
