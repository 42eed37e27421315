import { Hono } from 'hono';
import { pageOf } from '../paging.js';
import { pullOf, repositoryOf, writableRepositoryOf } from './access.js';
import { fail, invalid, notFound } from './errors.js';
import { checkBody, selected } from './issue-routes.js';
import * as replies from './replies.js';

const OBSTACLES = {
  not_open: 'Pull Request is not mergeable',
  conflicts: 'Pull Request has merge conflicts',
  draft: 'Pull Request is still a draft',
  statuses: 'A required status check is expected, or has not succeeded.',
  approvals: 'At least 1 approving review is required by reviewers with write access.',
  changes_requested: '1 review requesting changes by reviewers with write access.',
};

const ownerOf = (repository) => repository.path.split('/')[0].toLowerCase();
const invalidPull = (error) => invalid({ resource: 'PullRequest', ...error });

/** `head` is `branch` or `owner:branch`. Only `head_repo` tells a fork from its parent when one owner has both. */
function headOf(repository, { head, head_repo }) {
  const [branch, owner = ownerOf(repository)] = head.split(':').toReversed();
  const forks = repository.forge.repositories.filter(({ parent }) => parent === repository);
  const source = [repository, ...forks].find(
    (candidate) =>
      ownerOf(candidate) === owner.toLowerCase() && [undefined, candidate.name, candidate.path].includes(head_repo),
  );
  return source?.branches.has(branch) ? { source, branch } : invalidPull({ field: 'head', code: 'invalid' });
}

function checkText({ title, body }) {
  checkBody('Issue', body);
  if (title?.trim() === '') invalidPull({ field: 'title', code: 'missing_field' });
  if (title?.length > 256) invalidPull({ code: 'custom', message: 'title is too long (maximum is 256 characters)' });
}

export const pullRoutes = new Hono()
  .basePath('/repos/:owner/:repo/pulls')

  .get('/', (context) => {
    const query = context.req.query();
    // Without an owner before the colon, GitHub ignores `head`.
    const [owner, branch] = query.head?.split(':') ?? [];
    const pulls = repositoryOf(context).pulls.filter(
      (pull) => !branch || (ownerOf(pull.source) === owner.toLowerCase() && pull.branch === branch),
    );
    const sorted = selected(pulls, query, query.sort === 'updated' ? 'asc' : 'desc');
    return context.json(pageOf(context, sorted, 30).map(replies.listedPull));
  })

  .post('/', async (context) => {
    const repository = repositoryOf(context);
    const input = await context.req.json();
    const { title, body, base, draft } = input;
    const { source, branch } = headOf(repository, input);
    checkText(input);
    if (!repository.branches.has(base)) invalidPull({ field: 'base', code: 'invalid' });
    if (!source.canWrite(context.get('user'))) invalidPull({ code: 'custom', message: 'must be a collaborator' });
    if (repository.openPullFor({ source, branch, base }))
      invalidPull({ code: 'custom', message: `A pull request already exists for ${ownerOf(source)}:${branch}.` });
    if (repository.git.isAncestor(source.branches.get(branch), repository.branches.get(base)))
      invalidPull({ code: 'custom', message: `No commits between ${base} and ${branch}` });
    const author = context.get('user');
    return context.json(
      replies.pull(repository.openPull({ source, branch, base, title, body, isDraft: draft, author })),
      201,
    );
  })

  .get('/:number', (context) => context.json(replies.pull(pullOf(context))))

  // It has no field for the draft state, and ignores what it does not know.
  .patch('/:number', async (context) => {
    const pull = pullOf(context);
    if (pull.author !== context.get('user')) writableRepositoryOf(context);
    const { title, body, state } = await context.req.json();
    checkText({ title, body });
    pull.edit({ title, body, state });
    return context.json(replies.pull(pull));
  })

  .put('/:number/merge', async (context) => {
    const repository = writableRepositoryOf(context);
    const pull = pullOf(context);
    const { sha, merge_method: method = 'merge' } = await context.req.json();
    if (sha && sha !== pull.commit) fail(409, 'Head branch was modified. Review and try the merge again.');
    if (!repository.mergeMethods.includes(method)) fail(405, `The ${method} method is not allowed on this repository.`);
    const obstacle = pull.merge({ user: context.get('user'), method });
    if (obstacle) fail(405, OBSTACLES[obstacle]);
    return context.json({ sha: pull.merged.commit, merged: true, message: 'Pull Request successfully merged' });
  })

  .get('/:number/reviews', (context) => {
    const pull = pullOf(context);
    return context.json(pageOf(context, pull.reviews, 30).map((review) => replies.review(pull, review)));
  })

  .get('/:number/comments', (context) => {
    const pull = pullOf(context);
    const all = pull.threads.flatMap((thread) =>
      thread.comments.map((note) => replies.lineComment(pull, thread, note)),
    );
    all.sort((a, b) => a.id - b.id);
    return context.json(pageOf(context, all, 30));
  })

  .post('/:number/comments/:id/replies', async (context) => {
    const pull = pullOf(context);
    const author = context.get('user');
    const { body } = await context.req.json();
    checkBody('PullRequestReviewComment', body);
    const thread =
      pull.threads.find(({ comments }) => String(comments[0].id) === context.req.param('id')) ?? notFound();
    // GitHub puts each reply in a review of its own, which has no text.
    const note = { ...pull.newComment(author, body), review: pull.addReview({ author, verdict: 'comment' }) };
    thread.comments.push(note);
    return context.json(replies.lineComment(pull, thread, note), 201);
  });
