import type { ForgeClient } from '../forge-client';
import type { ForgeConnection } from './connection';
import { failingWithForgeErrors } from './failures';
import { giteaAccess } from './gitea-access';
import { connectToGitea } from './gitea-api';
import { giteaCi } from './gitea-ci';
import { giteaIssues } from './gitea-issues';
import { giteaPulls } from './gitea-pulls';
import { giteaReviews } from './gitea-reviews';

/** For Gitea, and for Forgejo, which keeps its API. */
export function createGiteaClient(connection: ForgeConnection): ForgeClient {
  const api = connectToGitea(connection);
  return failingWithForgeErrors(connection, {
    ...giteaAccess(api),
    ...giteaIssues(api, connection.clock),
    ...giteaPulls(api, connection.clock),
    ...giteaReviews(api),
    ...giteaCi(api, connection.url),
  });
}
