import { Hono } from 'hono';
import { pageOf } from '../paging.js';
import { repositoryOf, writableRepositoryOf } from './access.js';
import { fail, invalid, notFound } from './errors.js';
import * as replies from './replies.js';

const isJob = ({ log }) => log !== null;
const latestByName = (results) => [...new Map(results.map((result) => [result.name.toLowerCase(), result])).values()];

const jobOf = (context) =>
  repositoryOf(context).statuses.find((status) => isJob(status) && String(status.id) === context.req.param('id')) ??
  notFound();

function commitOf(context, repository, status) {
  const commit = context.req.param('commit');
  return repository.git.hasCommit(commit) ? commit : fail(status, `No commit found for SHA: ${commit}`);
}

function checkStatus({ description, target_url }) {
  const refuse = (field, message) =>
    invalid({ resource: 'Status', code: 'custom', field, message: `${field} ${message}` });
  if (description?.length > 140) refuse('description', 'is too long (maximum is 140 characters)');
  if (/[\u{10000}-\u{10ffff}]/u.test(description ?? '')) refuse('description', "doesn't accept 4-byte Unicode");
  if (target_url && !/^https?:/.test(target_url)) refuse('target_url', 'must use http(s) scheme');
}

export const ciRoutes = new Hono()
  .basePath('/repos/:owner/:repo')

  .post('/statuses/:commit', async (context) => {
    const repository = writableRepositoryOf(context);
    const input = await context.req.json();
    checkStatus(input);
    const { state, description: summary, target_url: url, context: name = 'default' } = input;
    const author = context.get('user');
    const status = repository.addStatus({
      commit: commitOf(context, repository, 422),
      name,
      state,
      summary,
      url,
      author,
    });
    return context.json(
      { ...replies.status(repository, status), creator: replies.user(repository.forge, author) },
      201,
    );
  })

  .get('/commits/:commit/status', (context) => {
    const repository = repositoryOf(context);
    const commit = commitOf(context, repository, 404);
    const latest = latestByName(repository.statusesOf(commit).filter((status) => !isJob(status)));
    return context.json(replies.combinedStatus(repository, commit, latest, pageOf(context, latest, 30)));
  })

  .get('/commits/:commit/check-runs', (context) => {
    const repository = repositoryOf(context);
    if (context.get('user').isFineGrained) fail(403, 'Resource not accessible by personal access token');
    // Each job is in a suite of its own here, and `filter=latest` works only within a suite.
    const jobs = repository
      .statusesOf(commitOf(context, repository, 422))
      .filter(isJob)
      .toReversed();
    const check_runs = pageOf(context, jobs, 30).map((job) => replies.checkRun(repository, job));
    return context.json({ total_count: jobs.length, check_runs });
  })

  // Each job is a run of its own here, with the same id.
  .get('/actions/runs', (context) => {
    const repository = repositoryOf(context);
    const jobs = repository.statusesOf(context.req.query('head_sha')).filter(isJob).toReversed();
    const workflow_runs = pageOf(context, jobs, 30).map((job) => replies.workflowRun(repository, job));
    return context.json({ total_count: jobs.length, workflow_runs });
  })

  .get('/actions/runs/:id/jobs', (context) =>
    context.json({ total_count: 1, jobs: [replies.job(repositoryOf(context), jobOf(context))] }),
  )

  .get('/actions/jobs/:id/logs', (context) => {
    const job = jobOf(context);
    const stamp = new Date(job.createdAt).toISOString().replace('Z', '0000Z');
    const lines = job.log.split(/(?<=\n)/).map((line) => `${stamp} ${line}`);
    return context.redirect(context.get('logStore').addressOf(`\ufeff${lines.join('')}`), 302);
  });
