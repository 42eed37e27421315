// A stand-in for a GitHub Enterprise Server: the part of its API that Taskproof uses, and git.

import { Hono } from 'hono';
import { checkExchanges } from './check-exchanges.js';
import { conditionalRequests } from './conditional-requests.js';
import { createDriver } from './driver.js';
import { gitRoutes } from './git-routes.js';
import { authenticate, hasRepositoryScope } from './github/access.js';
import { ciRoutes } from './github/ci-routes.js';
import { problemsOfAll } from './github/description.js';
import { notFound } from './github/errors.js';
import { answerGraphql } from './github/graphql.js';
import { issueRoutes } from './github/issue-routes.js';
import { startLogStore } from './github/log-store.js';
import { pullRoutes } from './github/pull-routes.js';
import { webUrl } from './github/replies.js';
import { repositoryRoutes } from './github/repository-routes.js';
import { listen } from './listen.js';
import { Forge } from './model/forge.js';

const dialect = {
  fullScopes: ['repo', 'workflow'],
  readScopes: ['read:user'],
  mayPush: hasRepositoryScope,
  sharesNumbers: true,
  pathOf: (owner, name) => `${owner}/${name}`,
  pullRef: (number) => `refs/pull/${number}/head`,
  webUrl,
  readTitle: (title) => ({ title }),
  meetsStatuses: (required, stateByName) => required.every((name) => stateByName.get(name) === 'success'),
};

export async function start(scratch, { url, clock }) {
  const forge = new Forge({ scratch, url, dialect, clock });
  const logStore = await startLogStore(scratch);
  const app = new Hono()
    .use(gitRoutes(forge))
    .use((context, next) => {
      context.set('forge', forge);
      context.set('logStore', logStore);
      return next();
    })
    .use('/api/*', checkExchanges(scratch, problemsOfAll))
    .use('/api/v3/*', authenticate(forge), conditionalRequests)
    .post('/api/graphql', authenticate(forge), answerGraphql);
  for (const routes of [repositoryRoutes, issueRoutes, pullRoutes, ciRoutes]) app.route('/api/v3', routes);
  app.all('*', notFound);
  return createDriver(forge, await listen(scratch, app.fetch));
}
