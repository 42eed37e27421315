import { z } from 'zod';
import type { CiResult, ForgeClient } from '../forge-client';
import { type GiteaApi, ifShown, orElse, ownerAndName, readAll } from './gitea-api';
import { listOf, text } from './gitea-shapes';

const STATES: Record<string, CiResult['state']> = {
  pending: 'pending',
  success: 'passed',
  failure: 'failed',
  // Gitea does not let a warning pass for a required status either.
  warning: 'failed',
  skipped: 'skipped',
};

/** Gitea's own CI links each status to its job's page, by a path without a host. */
const JOB_PAGE = /^\/.*\/actions\/runs\/\d+\/jobs\/\d+$/;

const statusShape = z.object({
  id: z.number(),
  context: z.string(),
  status: z.string(),
  description: text,
  target_url: text,
});
const statusesShape = z.object({ statuses: listOf(statusShape) }).transform(({ statuses }) => statuses);
const runsShape = z
  .object({ workflow_runs: listOf(z.object({ id: z.number() })) })
  .transform((list) => list.workflow_runs);
const jobsShape = z
  .object({ jobs: listOf(z.object({ id: z.number(), html_url: z.string() })) })
  .transform(({ jobs }) => jobs);

export function giteaCi(api: GiteaApi, forgeUrl: string) {
  /** These routes came with Gitea 1.25, after the library's last release. */
  const getFromActions = (path: string, route: string, more: { query?: Record<string, unknown>; format?: 'text' }) =>
    api.request({
      method: 'GET',
      path: `/repos/${ownerAndName(path).join('/')}/actions/${route}`,
      secure: true,
      ...more,
    });

  /** The numbers in a job's page are not its id, and only the repository's owners may list its runs. */
  async function jobIdsByPage(path: string, commit: string) {
    const ids = new Map<string, number>();
    const runs = await readAll(runsShape, (paging) =>
      getFromActions(path, 'runs', { query: { head_sha: commit, ...paging } }),
    );
    for (const run of runs) {
      const jobs = await readAll(jobsShape, (query) => getFromActions(path, `runs/${run.id}/jobs`, { query }));
      for (const job of jobs) ids.set(new URL(job.html_url).pathname, job.id);
    }
    return ids;
  }

  function absolute(url: string) {
    if (!url) return null;
    return JOB_PAGE.test(url) ? new URL(forgeUrl).origin + url : url;
  }

  return {
    async ciResults(path, commit) {
      const statuses = await readAll(statusesShape, (paging) =>
        api.repos.repoGetCombinedStatusByRef(...ownerAndName(path), encodeURIComponent(commit), paging),
      );
      // Only a failed job's log is of use, and finding a job costs requests.
      const hasFailedJob = statuses.some(({ status, target_url: url }) => status === 'failure' && JOB_PAGE.test(url));
      const jobIds = hasFailedJob ? await ifShown(jobIdsByPage(path, commit)) : null;
      return statuses.map((status) => ({
        id: `status-${status.id}`,
        name: status.context,
        state: STATES[status.status] ?? 'error',
        summary: status.description,
        url: absolute(status.target_url),
        jobId: jobIds?.get(status.target_url) ?? null,
      }));
    },

    async logEnd(path, { jobId }, characters) {
      if (jobId === null) return null;
      const log = await orElse(getFromActions(path, `jobs/${jobId}/logs`, { format: 'text' }), ['not_found'], null);
      return log && z.string().parse(log.data).slice(-characters).toWellFormed();
    },

    async setStatus(path, commit, { name, state, description, url }) {
      const status = { context: name, state, description, target_url: url ?? '' };
      await api.repos.repoCreateStatus(...ownerAndName(path), encodeURIComponent(commit), status);
    },
  } satisfies Partial<ForgeClient>;
}
