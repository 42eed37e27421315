import { phrase } from '@/domain/phrase';
import type { ForgeClient } from '../forge-client';
import { ForgeError } from '../forge-error';
import type { ForgeConnection } from './connection';
import { failingWithForgeErrors, failureIn, hostOf, notAnApi, nullIfNotFound } from './failures';
import { createOctokit, repositoryAt } from './github-api';
import { gitHubCi } from './github-ci';
import { GitHubGraphql } from './github-graphql';
import { gitHubIssues } from './github-issues';
import { gitHubPulls } from './github-pulls';
import { gitHubReviews } from './github-reviews';
import { toRepository } from './github-shapes';
import { readPages } from './read-pages';

/** For github.com, GitHub Enterprise Cloud and GitHub Enterprise Server. */
export function createGitHubClient(connection: ForgeConnection): ForgeClient {
  const octokit = createOctokit(connection);
  const graphql = new GitHubGraphql(octokit, connection);
  const { rest } = octokit;

  async function account() {
    const { data, headers } = await rest.users.getAuthenticated();
    if (typeof data.login !== 'string') throw notAnApi(connection);
    // Only a classic token shows its scopes. What a fine-grained one lacks shows when it is first needed.
    const scopes = connection.token.startsWith('github_pat_') ? undefined : headers['x-oauth-scopes']?.split(/,\s*/);
    if (scopes && !scopes.includes('repo') && !scopes.includes('public_repo'))
      throw new ForgeError('scope', phrase`The token for ${hostOf(connection)} lacks the scope repo.`);
    return { login: data.login };
  }

  // GitHub answers 404 to a write for which the token lacks the scope.
  octokit.hook.error('request', async (error, { method }) => {
    if (method !== 'GET' && failureIn(error) === 'not_found') await account();
    throw error;
  });

  return failingWithForgeErrors(connection, {
    account,

    // GitHub's search knows nothing of "those that I can use", so the names are compared here.
    async listRepositories({ search, limit }) {
      const wanted = search.trim().toLowerCase();
      const repositories = await readPages(
        (paging) => rest.repos.listForAuthenticatedUser({ sort: 'pushed', ...paging }),
        { keeps: (repository) => repository.full_name.toLowerCase().includes(wanted), limit },
      );
      return repositories.map(toRepository);
    },

    repository: async (path) => toRepository((await rest.repos.get(repositoryAt(path))).data),

    async canWrite(path, login) {
      const level = await rest.repos
        .getCollaboratorPermissionLevel({ ...repositoryAt(path), username: login })
        .catch(nullIfNotFound);
      // GitHub gives the role "maintain" as `write`, and "triage" as `read`.
      return level?.data.permission === 'write' || level?.data.permission === 'admin';
    },

    ...gitHubIssues(octokit),
    ...gitHubPulls(octokit, graphql),
    ...gitHubReviews(octokit, graphql),
    ...gitHubCi(octokit),
  });
}
