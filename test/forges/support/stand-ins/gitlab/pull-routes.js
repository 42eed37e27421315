import { Hono } from 'hono';
import { refuse } from '../refusal.js';
import { fail, forbidden, notFound, projectNamed, projectOf, pullOf } from './access.js';
import { discussionsOf } from './discussions.js';
import { selected } from './issue-routes.js';
import { replyWithPage } from './paging.js';
import * as replies from './replies.js';
import { readTitle, runQuickActions } from './text.js';

function checkTitle(title) {
  if (title.trim() === '') fail(400, { title: ["can't be blank"] });
  if (title.length > 255) fail(400, { title: ['is too long (maximum is 255 characters)'] });
}

async function noteText(context, pull) {
  const { body } = await context.req.json();
  return runQuickActions(pull, context.get('user'), body) || fail(400, '400 Bad request - Note can not be blank');
}

export const pullRoutes = new Hono()
  .basePath('/projects/:project/merge_requests')

  .get('/', (context) => {
    const { source_branch, ...order } = context.req.query();
    const pulls = projectOf(context).pulls.filter(({ branch }) => !source_branch || branch === source_branch);
    return replyWithPage(context, selected(pulls, order), replies.pull);
  })

  // The project in the address is the one that has the branch.
  .post('/', async (context) => {
    const author = context.get('user');
    const source = projectOf(context);
    const input = await context.req.json();
    const { source_branch: branch, target_branch: base, title, description = '' } = input;
    const target = projectNamed(context.var, input.target_project_id ?? (source.parent ?? source).id);
    if (!source.canWrite(author)) forbidden();
    checkTitle(title);
    if (!source.branches.has(branch)) fail(400, { source_branch: ['does not exist'] });
    if (!target.branches.has(base)) fail(400, { target_branch: ['does not exist'] });
    const other = target.openPullFor({ source, branch, base });
    if (other) fail(409, [`Another open merge request already exists for this source branch: !${other.number}`]);
    const pull = target.openPull({ source, branch, base, ...readTitle(title), author });
    pull.body = runQuickActions(pull, author, description);
    return context.json(replies.pull(pull), 201);
  })

  .get('/:iid', (context) => context.json(replies.pull(pullOf(context))))

  .put('/:iid', async (context) => {
    const user = context.get('user');
    const pull = pullOf(context);
    if (pull.author !== user && !pull.repository.canWrite(user)) forbidden();
    const { title, description } = await context.req.json();
    if (title === undefined && description === undefined)
      refuse(400, { error: 'at least one parameter must be provided' });
    if (title !== undefined) checkTitle(title);
    pull.edit({ ...(title && readTitle(title)), body: description && runQuickActions(pull, user, description) });
    return context.json(replies.pull(pull));
  })

  .put('/:iid/merge', async (context) => {
    const user = context.get('user');
    const pull = pullOf(context);
    const { sha, squash } = await context.req.json();
    if (!pull.repository.canWrite(user)) fail(401, '401 Unauthorized');
    if (pull.obstacle()) fail(405, '405 Method Not Allowed');
    if (sha && sha !== pull.commit) fail(409, `SHA does not match HEAD of source branch: ${pull.commit}`);
    const unsquashed = replies.project(pull.repository).merge_method === 'ff' ? 'rebase' : 'merge';
    if (pull.merge({ user, method: squash ? 'squash' : unsquashed })) fail(422, 'Branch cannot be merged');
    return context.json(replies.pull(pull));
  })

  .get('/:iid/reviewers', (context) => {
    const pull = pullOf(context);
    return replyWithPage(context, pull.standingReviews(), (review) => replies.reviewer(pull, review));
  })

  .get('/:iid/approvals', (context) => {
    const pull = pullOf(context);
    const approvers = pull
      .standingReviews()
      .filter(({ verdict, author }) => verdict === 'approve' && pull.repository.canWrite(author))
      .map(({ author }) => author);
    return context.json(replies.approvals(pull, approvers));
  })

  .get('/:iid/discussions', (context) => {
    const pull = pullOf(context);
    return replyWithPage(context, discussionsOf(pull), (discussion) => replies.discussion(pull, discussion));
  })

  .post('/:iid/discussions/:id/notes', async (context) => {
    const pull = pullOf(context);
    const { thread, comments } =
      discussionsOf(pull).find(({ id }) => id === context.req.param('id')) ?? notFound('Discussion');
    if (comments[0].isSystem) fail(400, '400 Bad request - Replies to system notes are not allowed.');
    const comment = pull.newComment(context.get('user'), await noteText(context, pull));
    if (thread) thread.comments.push(comment);
    else pull.comments.push({ ...comment, repliesTo: comments[0] });
    return context.json(replies.note(pull, comment, { thread, isAlone: false }), 201);
  })

  .post('/:iid/notes', async (context) => {
    const pull = pullOf(context);
    return context.json(replies.note(pull, pull.addComment(context.get('user'), await noteText(context, pull))), 201);
  });
