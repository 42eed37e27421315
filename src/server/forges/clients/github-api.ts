import { Octokit } from '@octokit/rest';
import { phrase } from '@/domain/phrase';
import { ForgeError } from '../forge-error';
import type { ForgeConnection } from './connection';
import { createForgeFetch } from './forge-fetch';

/** GitHub's own hosts have the API on a host of its own. An Enterprise Server has it under a path. */
export function gitHubApiUrl(webUrl: string) {
  const host = new URL(webUrl).host.replace(/^www\./, '');
  return host === 'github.com' || host.endsWith('.ghe.com') ? `https://api.${host}` : `${webUrl}/api/v3`;
}

const ignore = () => {};

export function createOctokit(connection: ForgeConnection) {
  const baseUrl = gitHubApiUrl(connection.url);
  return new Octokit({
    baseUrl,
    auth: connection.token,
    userAgent: 'taskproof',
    request: { fetch: createForgeFetch(connection, baseUrl), log: { warn: ignore } },
    // It would print each failure to the console, beside the server's log.
    log: { debug: ignore, info: ignore, warn: ignore, error: ignore },
  });
}

/** A path as Octokit's parameters. */
export function repositoryAt(path: string) {
  const [owner, repo, ...rest] = path.split('/');
  if (!owner || !repo || rest.length > 0 || [owner, repo].some((part) => /^\.\.?$/.test(part)))
    throw new ForgeError('not_found', phrase`A repository on GitHub is named as owner/name, and ${path} is not.`);
  return { owner, repo };
}
