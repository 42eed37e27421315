// The one place where a forge's failures become `ForgeError`.

import { joinPhrases, type Phrase, phrase } from '@/domain/phrase';
import type { ForgeClient } from '../forge-client';
import { ForgeError } from '../forge-error';
import { type Answer, isHtml, parseJson } from './answer';
import type { ForgeConnection } from './connection';
import { retryTime } from './retry-time';

const MAX_WORDS_LENGTH = 400;

const isRecord = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;

/** A message is a text, a list of them, an object that has one, or (on GitLab) lists by the name of a field. */
function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return value.trim() ? [value.trim()] : [];
  if (Array.isArray(value)) return value.flatMap(textsIn);
  if (!isRecord(value)) return [];
  if (value.message) return textsIn(value.message);
  if (value.field && value.code) return [`${value.field} ${value.code}`];
  return Object.entries(value).flatMap(([field, problems]) =>
    textsIn(problems).map((problem) => (field === 'base' ? problem : `${field} ${problem}`)),
  );
}

/** What the forge itself said, on one line. */
function wordsOf(answer: Answer, token: string) {
  if (isHtml(answer.headers)) return '';
  const json = parseJson(answer);
  const said = isRecord(json)
    ? [json.message, json.errors, json.error_description ?? json.error]
    : answer.body.toString();
  return textsIn(said)
    .join(': ')
    .replaceAll(token, '[token]')
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .slice(0, MAX_WORDS_LENGTH)
    .toWellFormed();
}

function missingScope(answer: Answer, words: string) {
  const json = parseJson(answer);
  if (isRecord(json) && json.error === 'insufficient_scope' && typeof json.scope === 'string') return json.scope;
  const namedByGitea = /required scope\(s\).*?\[([^\]]+)\]/.exec(words)?.[1];
  if (namedByGitea) return namedByGitea;

  // GitHub names what a route accepts on every answer, also when it refuses for another reason.
  const { headers } = answer;
  if (/not accessible by/i.test(words)) return headers.get('x-accepted-github-permissions');
  const accepted = headers.get('x-accepted-oauth-scopes')?.split(/,\s*/) ?? [];
  const granted = headers.get('x-oauth-scopes')?.split(/,\s*/) ?? [];
  return accepted.some((scope) => granted.includes(scope)) ? null : accepted.join(' or ');
}

function isRateLimit({ status, headers }: Answer, words: string) {
  if (status === 429) return true;
  if (status !== 403) return false;
  const remaining = headers.get('x-ratelimit-remaining') ?? headers.get('ratelimit-remaining');
  return headers.has('retry-after') || remaining === '0' || /rate limit/i.test(words);
}

export const hostOf = ({ url }: ForgeConnection) => new URL(url).host;

export const away = (connection: ForgeConnection, what: Phrase, retryAt: Date | null = null) =>
  new ForgeError('away', joinPhrases([hostOf(connection), what]), retryAt);

export const rateLimited = (host: string, retryAt: Date | null) =>
  new ForgeError('rate_limit', phrase`${host} has had too many requests, and asks to wait.`, retryAt);

export const notFound = (host: string) =>
  new ForgeError('not_found', phrase`${host} has no such thing, or does not show it to this token.`);

/** For an answer whose status is not a success. */
export function failureOf(answer: Answer, connection: ForgeConnection) {
  const { status, headers } = answer;
  const host = hostOf(connection);
  const words = wordsOf(answer, connection.token);
  const itSaid = words ? phrase` It said: ${words}` : '';
  const retryAt = retryTime(headers, connection.clock.now());

  if (isRateLimit(answer, words)) return rateLimited(host, retryAt);
  if (status >= 500 || status < 400 || status === 408)
    return away(
      connection,
      phrase`answered with error ${status}.${itSaid}`,
      headers.has('retry-after') ? retryAt : null,
    );
  if (status === 401)
    return new ForgeError('token', phrase`${host} does not accept the token. It may be wrong, expired or revoked.`);
  if (isHtml(headers)) return notAnApi(connection);
  if (status === 403) {
    const scope = missingScope(answer, words);
    const message = scope
      ? phrase`The token for ${host} lacks the scope ${scope}.`
      : phrase`${host} does not allow this token to do that.${itSaid}`;
    return new ForgeError('scope', message);
  }
  if (status === 404 || status === 410) return notFound(host);
  return new ForgeError(
    'refused',
    words ? phrase`${host} refused: ${words}` : phrase`${host} refused with error ${status}.`,
  );
}

export const notAnApi = (connection: ForgeConnection) =>
  away(
    connection,
    phrase`did not answer as this kind of forge does. Check its address, and any sign-in page before it.`,
  );

/** For a request that got no answer. Only the system's code is shown, since a library's message may quote a header. */
export function unreachable(error: unknown, connection: ForgeConnection) {
  const code = error instanceof Error && isRecord(error.cause) ? error.cause.code : undefined;
  return away(connection, phrase`cannot be reached${typeof code === 'string' ? ` (${code})` : ''}.`);
}

function forgeErrorIn(error: unknown): ForgeError | null {
  if (error instanceof ForgeError) return error;
  return error instanceof Error ? forgeErrorIn(error.cause) : null;
}

export const failureIn = (error: unknown) => forgeErrorIn(error)?.failure ?? null;

export function nullIfNotFound(error: unknown) {
  if (failureIn(error) === 'not_found') return null;
  throw error;
}

/**
 * Makes every method fail with a `ForgeError`. Octokit wraps ours in an error of its own, which holds the request, and
 * an answer of an unexpected shape makes a client stumble with a `TypeError`.
 */
export function failingWithForgeErrors(connection: ForgeConnection, client: ForgeClient): ForgeClient {
  return new Proxy(client, {
    get(target, name) {
      const method: unknown = Reflect.get(target, name);
      if (typeof method !== 'function') return method;
      return async (...args: unknown[]) => {
        try {
          return await method.apply(target, args);
        } catch (error) {
          throw forgeErrorIn(error) ?? notAnApi(connection);
        }
      };
    },
  });
}

/** GitHub and Gitea number issues and pull requests together, and give either when asked for an issue. */
export const notAnIssue = (path: string, number: number) =>
  new ForgeError('not_found', phrase`${path}#${number} is a pull request, not an issue.`);
