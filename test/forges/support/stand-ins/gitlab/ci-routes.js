import { Hono } from 'hono';
import { refuse } from '../refusal.js';
import { fail, forbidden, notFound, projectOf } from './access.js';
import { replyWithPage } from './paging.js';
import * as replies from './replies.js';

const latestOf = (project, commit) => [
  ...new Map(project.statusesOf(commit).map((status) => [status.name, status])).values(),
];

function commitOf(context, project) {
  const commit = context.req.param('commit');
  return project.git.hasCommit(commit) ? commit : notFound('Commit');
}

/** Without one in the request, it is that of the commit's pipeline, or else a branch that has the commit. */
const refOf = (project, commit) =>
  project.statusesOf(commit).find(({ ref }) => ref)?.ref ??
  project.git.branchesWith(commit)[0] ??
  notFound('References for commit');

export const ciRoutes = new Hono()
  .basePath('/projects/:project')

  .post('/statuses/:commit', async (context) => {
    const author = context.get('user');
    const project = projectOf(context);
    if (!project.canWrite(author)) forbidden();
    const commit = commitOf(context, project);
    const input = await context.req.json();
    const { name = 'default', description: summary, target_url: url } = input;
    const state = Object.keys(replies.STATUS_STATES).find((key) => replies.STATUS_STATES[key] === input.state);
    if (!state) refuse(400, { error: 'state does not have a valid value' });
    if ([...(summary ?? '')].length > 255) fail(400, { description: ['is too long (maximum is 255 characters)'] });
    const ref = input.ref ?? refOf(project, commit);
    // One that has ended is never changed. A new one takes its place, so only `pending` cannot be repeated.
    const earlier = latestOf(project, commit).find((status) => status.name === name && status.author === author);
    if (state === 'pending' && earlier?.state === 'pending')
      fail(
        400,
        'Cannot transition status via :enqueue from :pending (Reason(s): Status cannot transition via "enqueue")',
      );
    const status = Object.assign(project.addStatus({ commit, name, state, summary, url, author }), { ref });
    return context.json(replies.status(project, status), 201);
  })

  .get('/repository/commits/:commit/statuses', (context) => {
    const project = projectOf(context);
    const stage = context.req.query('stage');
    const statuses = latestOf(project, commitOf(context, project)).filter(
      ({ log }) => !stage || stage === (log === null ? 'external' : 'test'),
    );
    return replyWithPage(context, statuses, (status) => replies.status(project, status));
  })

  .get('/repository/commits/:commit/merge_requests', (context) => {
    const project = projectOf(context);
    const commit = commitOf(context, project);
    const pulls = project.pulls.filter((pull) => pull.commit === commit);
    return replyWithPage(context, pulls, replies.pull);
  })

  .get('/jobs/:id/trace', (context) => {
    const job = projectOf(context).statuses.find(
      ({ id, log }) => log !== null && String(id) === context.req.param('id'),
    );
    const mark = (edge) => `section_${edge}:1700000000:step_script\r\u001b[0K`;
    return context.text(`${mark('start')}${(job ?? notFound()).log}${mark('end')}`);
  });
