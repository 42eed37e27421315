// A stand-in for a self-managed GitLab: the part of its API that Taskproof uses, and git.

import { Hono } from 'hono';
import { checkExchanges } from './check-exchanges.js';
import { conditionalRequests } from './conditional-requests.js';
import { createDriver } from './driver.js';
import { gitRoutes } from './git-routes.js';
import { authenticate } from './gitlab/access.js';
import { problemsOfAll } from './gitlab/check-types.js';
import { ciRoutes } from './gitlab/ci-routes.js';
import { issueRoutes } from './gitlab/issue-routes.js';
import { projectRoutes } from './gitlab/project-routes.js';
import { pullRoutes } from './gitlab/pull-routes.js';
import { webUrl } from './gitlab/replies.js';
import { readTitle } from './gitlab/text.js';
import { listen } from './listen.js';
import { Forge } from './model/forge.js';

const dialect = {
  fullScopes: ['api'],
  readScopes: ['read_api', 'read_repository'],
  mayPush: (scopes) => scopes.includes('api'),
  sharesNumbers: false,
  // Each project is in a subgroup, so that every test meets a path of three parts.
  pathOf: (owner, name) => `${owner}/team/${name}`,
  pullRef: (number) => `refs/merge-requests/${number}/head`,
  webUrl,
  readTitle,
  // GitLab cannot require a status by its name. "Pipelines must succeed" wants one at least, and all to have passed.
  meetsStatuses: (required, stateByName) =>
    required.length === 0 || (stateByName.size > 0 && [...stateByName.values()].every((state) => state === 'success')),
};

/** If `url` has a path, it is served under that. */
export async function start(scratch, { url, clock }) {
  const forge = new Forge({ scratch, url, dialect, clock });
  const api = `${new URL(url).pathname.replace(/\/$/, '')}/api/v4`;
  const app = new Hono()
    .use(gitRoutes(forge))
    .use((context, next) => {
      context.set('forge', forge);
      return next();
    })
    .use(`${api}/*`, checkExchanges(scratch, problemsOfAll), authenticate, conditionalRequests)
    .notFound((context) => context.json({ error: '404 Not Found' }, 404));
  for (const routes of [projectRoutes, issueRoutes, pullRoutes, ciRoutes]) app.route(api, routes);
  return createDriver(forge, await listen(scratch, app.fetch));
}
