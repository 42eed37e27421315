import { Hono } from 'hono';
import { lastChangedFirst } from '../model/issue.js';
import { issueOf, projectOf } from './access.js';
import { replyWithPage } from './paging.js';
import * as replies from './replies.js';

/** By the query's `state`, `order_by` and `sort`, which issues and merge requests share. */
export function selected(items, { state = 'all', order_by, sort = 'desc' }) {
  const matching = items.filter((item) => state === 'all' || item.state === (state === 'opened' ? 'open' : state));
  const descending = order_by === 'updated_at' ? lastChangedFirst(matching) : matching.toReversed();
  return sort === 'desc' ? descending : descending.toReversed();
}

function hasLabels(issue, filter) {
  if (filter.toLowerCase() === 'none') return issue.labels.length === 0;
  if (filter.toLowerCase() === 'any') return issue.labels.length > 0;
  return filter.split(',').every((name) => issue.labels.includes(name));
}

export const issueRoutes = new Hono()
  .basePath('/projects/:project/issues')

  .get('/', (context) => {
    const { labels, search = '', ...order } = context.req.query();
    const issues = projectOf(context).issues.filter(
      (issue) => (!labels || hasLabels(issue, labels)) && issue.mentions(search.split(' ')),
    );
    return replyWithPage(context, selected(issues, order), replies.issue);
  })

  .get('/:iid', (context) => context.json(replies.issue(issueOf(context))))

  .get('/:iid/resource_label_events', (context) => {
    const issue = issueOf(context);
    return replyWithPage(context, issue.labelEvents, (event) => replies.labelEvent(issue, event));
  });
