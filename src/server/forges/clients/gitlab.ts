import { phrase } from '@/domain/phrase';
import type { ForgeClient } from '../forge-client';
import { ForgeError } from '../forge-error';
import type { ForgeConnection } from './connection';
import { failingWithForgeErrors, hostOf, notAnApi } from './failures';
import { createGitLabApi, failedWith } from './gitlab-api';
import { gitLabCi } from './gitlab-ci';
import { gitLabIssues } from './gitlab-issues';
import { gitLabProjects } from './gitlab-projects';
import { gitLabPulls } from './gitlab-pulls';
import { gitLabReviews } from './gitlab-reviews';

/** For gitlab.com and a self-managed GitLab, also one that is served under a path. */
export function createGitLabClient(connection: ForgeConnection): ForgeClient {
  const api = createGitLabApi(connection);

  /** Personal, project and group access tokens show their scopes. For another kind there is no telling. */
  async function scopes() {
    try {
      return (await api.PersonalAccessTokens.show()).scopes;
    } catch (error) {
      if (failedWith(error, 'not_found') || failedWith(error, 'refused')) return undefined;
      throw error;
    }
  }

  return failingWithForgeErrors(connection, {
    async account() {
      const { username } = await api.Users.showCurrentUser();
      if (typeof username !== 'string') throw notAnApi(connection);
      if ((await scopes())?.includes('api') === false)
        throw new ForgeError('scope', phrase`The token for ${hostOf(connection)} lacks the scope api.`);
      return { login: username };
    },

    ...gitLabProjects(api),
    ...gitLabIssues(api),
    ...gitLabPulls(api, connection),
    ...gitLabReviews(api),
    ...gitLabCi(api, connection),
  });
}
