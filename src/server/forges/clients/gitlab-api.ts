import { createRequesterFn, type RequestOptions } from '@gitbeaker/requester-utils';
import { Gitlab } from '@gitbeaker/rest';
import { ForgeError, type ForgeFailure } from '../forge-error';
import type { ForgeConnection } from './connection';
import { createForgeFetch } from './forge-fetch';

export type GitLabApi = InstanceType<typeof Gitlab<false>>;

/** Gitbeaker's own requester would pass our `fetch` by, and repeat a write that was answered with 502. */
export function createGitLabApi(connection: ForgeConnection): GitLabApi {
  const forgeFetch = createForgeFetch(connection);

  async function send(
    endpoint: string,
    { prefixUrl = '', searchParams = '', method, headers, body }: RequestOptions = {},
  ) {
    const url = new URL(endpoint, prefixUrl.replace(/\/?$/, '/'));
    url.search = searchParams;
    const response = await forgeFetch(url, { method, headers, body });
    const isJson = response.headers.get('content-type')?.includes('json');
    return {
      status: response.status,
      headers: Object.fromEntries(response.headers),
      body: isJson ? await response.json() : await response.text(),
    };
  }

  return new Gitlab({
    host: connection.url,
    token: connection.token,
    requesterFn: createRequesterFn(async (_resource, request) => request, send),
    // The time limit and the rate limits are those of our `fetch`.
    queryTimeout: null,
    rateLimits: {},
  });
}

/** The options by which Gitbeaker reads one page, and tells if there is another. */
export const onePage = ({ page, per_page }: { page: number; per_page: number }) =>
  ({ page, perPage: per_page, pagination: 'offset', showExpanded: true }) as const;

export const failedWith = (error: unknown, failure: ForgeFailure): error is ForgeError =>
  error instanceof ForgeError && error.failure === failure;

/** GitLab's times have milliseconds. */
export const toSeconds = (time: string) => new Date(time).toISOString().replace(/\d{3}Z$/, '000Z');
