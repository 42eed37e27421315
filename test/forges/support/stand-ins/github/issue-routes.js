import { Hono } from 'hono';
import { lastChangedFirst } from '../model/issue.js';
import { pageOf } from '../paging.js';
import { canSee, issueOf, repositoryOf } from './access.js';
import { invalid } from './errors.js';
import * as replies from './replies.js';

const BODY_LIMIT = 65_536;

export function checkBody(resource, body) {
  if (body?.length > BODY_LIMIT)
    invalid({
      resource,
      code: 'custom',
      field: 'body',
      message: `body is too long (maximum is ${BODY_LIMIT} characters)`,
    });
}

/** By the query's `state`, `sort` and `direction`, which issues and pull requests share. */
export function selected(items, { state = 'open', sort = 'created', direction }, defaultDirection) {
  const matching = items.filter((item) => state === 'all' || (item.state === 'open') === (state === 'open'));
  const descending = sort === 'updated' ? lastChangedFirst(matching) : matching.toSorted((a, b) => b.id - a.id);
  return (direction ?? defaultDirection) === 'desc' ? descending : descending.toReversed();
}

const hasLabel = (item, name) => item.labels.some((label) => label.toLowerCase() === name.toLowerCase());

/** A qualifier counts only outside quotation marks. */
function parseSearch(query) {
  const terms = [...query.matchAll(/(?:(\w+):)?(?:"([^"]*)"|(\S+))/g)];
  const valuesOf = (name) => terms.filter((term) => term[1] === name).map(([, , quoted, bare]) => quoted ?? bare);
  return { paths: valuesOf('repo'), kinds: valuesOf('is'), labels: valuesOf('label'), words: valuesOf(undefined) };
}

export const issueRoutes = new Hono()
  .get('/repos/:owner/:repo/issues', (context) => {
    const { issues, pulls } = repositoryOf(context);
    const labels = context.req.query('labels')?.split(',') ?? [];
    const labelled = [...issues, ...pulls].filter((item) => labels.every((name) => hasLabel(item, name)));
    return context.json(pageOf(context, selected(labelled, context.req.query(), 'desc'), 30).map(replies.issue));
  })

  .get('/search/issues', (context) => {
    const { forge, user } = context.var;
    const { paths, kinds, labels, words } = parseSearch(context.req.query('q'));
    const repositories = paths.map((path) => forge.repositoryAt(path));
    if (!repositories.every((repository) => repository && canSee(user, repository)))
      invalid({
        resource: 'Search',
        field: 'q',
        code: 'invalid',
        message: 'The listed repositories cannot be searched.',
      });
    const found = repositories
      .flatMap(({ issues, pulls }) => (kinds.includes('issue') ? issues : [...issues, ...pulls]))
      .filter((item) => item.mentions(words) && labels.every((name) => hasLabel(item, name)));
    const { sort, order } = context.req.query();
    const sorted = selected(found, { state: kinds.includes('open') ? 'open' : 'all', sort, direction: order }, 'desc');
    const items = pageOf(context, sorted, 30).map((item) => ({ ...replies.issue(item), body: item.body, score: 1 }));
    return context.json({ total_count: sorted.length, incomplete_results: false, search_type: 'lexical', items });
  })

  .get('/repos/:owner/:repo/issues/:number', (context) => context.json(replies.issue(issueOf(context))))

  .get('/repos/:owner/:repo/issues/:number/events', (context) => {
    const issue = issueOf(context);
    return context.json(pageOf(context, issue.labelEvents, 30).map((event) => replies.labelEvent(issue, event)));
  })

  .get('/repos/:owner/:repo/issues/:number/comments', (context) => {
    const issue = issueOf(context);
    return context.json(pageOf(context, issue.comments, 30).map((comment) => replies.comment(issue, comment)));
  })

  .post('/repos/:owner/:repo/issues/:number/comments', async (context) => {
    const issue = issueOf(context);
    const { body } = await context.req.json();
    checkBody('IssueComment', body);
    return context.json(replies.comment(issue, issue.addComment(context.get('user'), body)), 201);
  });
