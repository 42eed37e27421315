import type { CommitStatusSchema } from '@gitbeaker/rest';
import type { CiResult, ForgeClient } from '../forge-client';
import type { ForgeConnection } from './connection';
import { nullIfNotFound } from './failures';
import { failedWith, type GitLabApi } from './gitlab-api';

const MAX_DESCRIPTION_LENGTH = 255;

/** The rest, from `created` to a `manual` job that the pipeline waits for, are still to come. */
const STATES: Record<string, CiResult['state']> = {
  success: 'passed',
  failed: 'failed',
  canceled: 'error',
  skipped: 'skipped',
};

/** A job that is allowed to fail holds no pipeline up, whether it fails or is never started. */
function stateOf({ status, allow_failure }: CommitStatusSchema) {
  if (allow_failure && ['failed', 'canceled', 'manual'].includes(status)) return 'skipped';
  return STATES[status] ?? 'pending';
}

/** A runner's marks for the parts of a log that can be folded, with the code that hides them in a terminal. */
const SECTION_MARK = /section_(?:start|end):\d+:[^\r\n]*\r(?:\p{Cc}\[0K)?/gu;

function fitDescription(description: string) {
  const characters = [...description];
  if (characters.length <= MAX_DESCRIPTION_LENGTH) return description;
  return `${characters.slice(0, MAX_DESCRIPTION_LENGTH - 1).join('')}…`;
}

export function gitLabCi(
  api: GitLabApi,
  connection: ForgeConnection,
): Pick<ForgeClient, 'ciResults' | 'logEnd' | 'setStatus'> {
  async function statusesOf(path: string, commit: string, stage?: 'external') {
    const options = { stage, perPage: 100 };
    return api.Commits.allStatuses(path, commit, options);
  }

  return {
    async ciResults(path, commit) {
      const statuses = await statusesOf(path, commit);
      if (statuses.length === 0) return [];
      // Only its stage tells a status that was posted from a job, and a status does not name its stage.
      const posted = new Set((await statusesOf(path, commit, 'external')).map(({ name }) => name));
      const latest = new Map(statuses.toSorted((a, b) => a.id - b.id).map((status) => [status.name, status]));
      return [...latest.values()].map((status) => {
        const isJob = !posted.has(status.name);
        return {
          id: String(status.id),
          name: status.name,
          state: stateOf(status),
          summary: status.description ?? '',
          url: isJob ? `${connection.url}/${path}/-/jobs/${status.id}` : status.target_url || null,
          jobId: isJob ? status.id : null,
        };
      });
    },

    async logEnd(path, { jobId }, characters) {
      const log = jobId === null ? null : await api.Jobs.showLog(path, jobId).catch(nullIfNotFound);
      return log ? log.replace(SECTION_MARK, '').slice(-characters).toWellFormed() : null;
    },

    async setStatus(path, commit, { name, state, description, url }) {
      const options = { name, description: fitDescription(description), targetUrl: url ?? undefined };

      async function post(ref?: string) {
        try {
          await api.Commits.editStatus(path, commit, state === 'failure' ? 'failed' : state, { ...options, ref });
        } catch (error) {
          // One that is pending cannot be made pending again, and so keeps its earlier description.
          const isPending =
            state === 'pending' && failedWith(error, 'refused') && /cannot transition/i.test(error.message);
          if (!isPending) throw error;
        }
      }

      try {
        await post();
      } catch (error) {
        if (!failedWith(error, 'not_found')) throw error;
        // A status needs a ref, and a fork's commit is on no branch here.
        const [request] = await api.Commits.allMergeRequests(path, commit);
        if (!request) throw error;
        await post(`refs/merge-requests/${request.iid}/head`);
      }
    },
  };
}
