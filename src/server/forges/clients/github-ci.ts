import type { Octokit } from '@octokit/rest';
import type { CiResult, ForgeClient } from '../forge-client';
import { failureIn, nullIfNotFound } from './failures';
import { repositoryAt } from './github-api';
import { listIn, readPages } from './read-pages';

type Repository = ReturnType<typeof repositoryAt>;

const MAX_DESCRIPTION_LENGTH = 140;

const STATUS_STATES: Record<string, CiResult['state']> = { pending: 'pending', success: 'passed', failure: 'failed' };

/** The rest, such as `cancelled` and `timed_out`, say nothing about the code. */
const CONCLUSIONS: Record<string, CiResult['state']> = {
  success: 'passed',
  failure: 'failed',
  neutral: 'skipped',
  skipped: 'skipped',
};

/** A check run, or the job of GitHub Actions that has the same id. */
interface Run {
  id: number | bigint;
  name: string;
  conclusion: string | null;
  html_url: string | null;
}

const toResult = (run: Run, summary: string, isJob: boolean): CiResult => ({
  id: `check-${run.id}`,
  name: run.name,
  state: run.conclusion === null ? 'pending' : (CONCLUSIONS[run.conclusion] ?? 'error'),
  summary,
  url: run.html_url,
  jobId: isJob ? Number(run.id) : null,
});

const oldestFirst = <Item extends Run>(runs: Item[]) => runs.toSorted((a, b) => Number(a.id) - Number(b.id));

/** GitHub refuses a longer one, and any character outside the Basic Multilingual Plane. */
function fitDescription(description: string) {
  const plain = description.replace(/[\u{10000}-\u{10ffff}]/gu, '\ufffd');
  return plain.length > MAX_DESCRIPTION_LENGTH ? `${plain.slice(0, MAX_DESCRIPTION_LENGTH - 1)}…` : plain;
}

export function gitHubCi({ rest }: Octokit): Pick<ForgeClient, 'ciResults' | 'logEnd' | 'setStatus'> {
  async function statuses(repository: Repository, ref: string) {
    const latest = await readPages((paging) =>
      rest.repos.getCombinedStatusForRef({ ...repository, ref, ...paging }).then(listIn('statuses')),
    );
    return latest.map(
      (status): CiResult => ({
        id: `status-${status.id}`,
        name: status.context,
        state: STATUS_STATES[status.state] ?? 'error',
        summary: status.description ?? '',
        url: status.target_url || null,
        jobId: null,
      }),
    );
  }

  async function checkRuns(repository: Repository, ref: string) {
    const runs = await readPages((paging) =>
      rest.checks.listForRef({ ...repository, ref, ...paging }).then(listIn('check_runs')),
    );
    return oldestFirst(runs).map((run) => toResult(run, run.output.title ?? '', run.app?.slug === 'github-actions'));
  }

  async function actionsJobs(repository: Repository, head_sha: string) {
    const runs = await readPages((paging) =>
      rest.actions.listWorkflowRunsForRepo({ ...repository, head_sha, ...paging }).then(listIn('workflow_runs')),
    );
    const jobs: Run[] = [];
    for (const { id } of runs) {
      const run = { ...repository, run_id: Number(id) };
      jobs.push(
        ...(await readPages((paging) =>
          rest.actions.listJobsForWorkflowRun({ ...run, ...paging }).then(listIn('jobs')),
        )),
      );
    }
    return oldestFirst(jobs).map((job) => toResult(job, '', true));
  }

  return {
    async ciResults(path, commit) {
      const repository = repositoryAt(path);
      const posted = await statuses(repository, commit);
      const runs = await checkRuns(repository, commit).catch((error) => {
        // A fine-grained token cannot be given the permission for check runs, but can read the jobs of Actions.
        if (failureIn(error) === 'scope') return actionsJobs(repository, commit);
        throw error;
      });
      // Where a status and a run share a name, GitHub requires both to pass.
      return [...posted, ...new Map(runs.map((run) => [run.name, run])).values()];
    },

    async logEnd(path, { jobId }, characters) {
      if (jobId === null) return null;
      const download = await rest.actions
        .downloadJobLogsForWorkflowRun({ ...repositoryAt(path), job_id: jobId })
        .catch(nullIfNotFound);
      if (!download) return null;
      const log =
        download.data instanceof ArrayBuffer ? new TextDecoder().decode(download.data) : String(download.data);
      // Each line starts with its time, which would take much of the room.
      return log
        .replace(/^\d{4}-\d\d-\d\dT[\d:.]+Z /gm, '')
        .slice(-characters)
        .toWellFormed();
    },

    async setStatus(path, commit, { name, state, description, url }) {
      await rest.repos.createCommitStatus({
        ...repositoryAt(path),
        sha: commit,
        context: name,
        state,
        description: fitDescription(description),
        target_url: url,
      });
    },
  };
}
