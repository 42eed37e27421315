import type { MergeRequestSchema } from '@gitbeaker/rest';
import { type Phrase, phrase } from '@/domain/phrase';
import type { PullRequestState } from '@/domain/pull-request';
import type { ForgeClient, ForgePull } from '../forge-client';
import { ForgeError } from '../forge-error';
import type { ForgeConnection } from './connection';
import { hostOf } from './failures';
import { failedWith, type GitLabApi, onePage, toSeconds } from './gitlab-api';
import { mergeMethodsOf } from './gitlab-projects';
import { escapeQuickActions, markedTitle, unescapeQuickActions, withoutDraftMark } from './gitlab-text';
import { readPages } from './read-pages';

/** It is `locked` for the moment in which it is being merged. */
const STATES: Record<string, PullRequestState> = { opened: 'open', locked: 'open', merged: 'merged' };

/** By `detailed_merge_status`. The refusal of a merge says only "Method Not Allowed". */
const OBSTACLES: Record<string, Phrase> = {
  ci_must_pass: phrase`its pipeline must succeed first`,
  ci_still_running: phrase`its pipeline is still running`,
  conflict: phrase`it conflicts with its base`,
  discussions_not_resolved: phrase`its threads must be resolved first`,
  draft_status: phrase`it is still a draft`,
  need_rebase: phrase`it must be rebased first`,
  not_approved: phrase`it needs more approvals`,
  not_open: phrase`it is not open`,
  requested_changes: phrase`a reviewer asked for changes`,
};

const toPull = (request: MergeRequestSchema): ForgePull => ({
  number: request.iid,
  url: request.web_url,
  title: withoutDraftMark(request.title),
  body: unescapeQuickActions(request.description ?? ''),
  isDraft: request.draft,
  author: String(request.author.username),
  state: STATES[request.state] ?? 'closed',
  head: {
    branch: request.source_branch,
    commit: request.sha,
    ref: `refs/merge-requests/${request.iid}/head`,
    isFork: request.source_project_id !== request.target_project_id,
  },
  base: request.target_branch,
  updatedAt: toSeconds(request.updated_at),
});

type Pulls = Pick<
  ForgeClient,
  'pull' | 'listPulls' | 'pullsChangedSince' | 'findOpenPull' | 'createPull' | 'editPull' | 'mergePull'
>;

export function gitLabPulls(api: GitLabApi, connection: ForgeConnection): Pulls {
  const lastChangedFirst =
    (projectId: string, filter: { state?: 'opened'; sourceBranch?: string }) =>
    (paging: Parameters<typeof onePage>[0]) =>
      api.MergeRequests.all({ projectId, ...filter, orderBy: 'updated_at', sort: 'desc', ...onePage(paging) });

  const refusal = (reason: Phrase) =>
    new ForgeError('refused', phrase`${hostOf(connection)} refused to merge: ${reason}.`);

  async function explainFailedMerge(error: unknown, path: string, number: number) {
    if (!failedWith(error, 'token') && !failedWith(error, 'refused')) return error;
    // This fails in turn if the token is at fault. GitLab also answers 401 to one who may not merge.
    const request = await api.MergeRequests.show(path, number);
    if (error.failure === 'token') return refusal(phrase`this account may not merge into ${request.target_branch}`);
    if (!error.message.includes('405')) return error;
    const status = request.detailed_merge_status;
    return refusal(OBSTACLES[status] ?? phrase`its merge status is ${status}`);
  }

  return {
    pull: async (path, number) => toPull(await api.MergeRequests.show(path, number)),

    async listPulls(path, { limit }) {
      return (await readPages(lastChangedFirst(path, { state: 'opened' }), { limit })).map(toPull);
    },

    // Without `updated_after`, the same request is sent at each poll, and its answer can be "not modified".
    async pullsChangedSince(path, since) {
      const changed = await readPages(lastChangedFirst(path, {}), {
        pageSize: 50,
        endsAt: (request) => Date.parse(request.updated_at) < Date.parse(since),
      });
      return changed.map(toPull);
    },

    async findOpenPull(path, head) {
      const named = await readPages(lastChangedFirst(path, { state: 'opened', sourceBranch: head.branch }));
      if (named.length === 0) return null;
      const source = await api.Projects.show(head.path);
      const found = named.find((request) => request.source_project_id === source.id);
      return found ? toPull(found) : null;
    },

    // It is made in the project that has the branch.
    async createPull(path, { title, body, isDraft, head, base }) {
      const target = await api.Projects.show(path);
      const options = { description: escapeQuickActions(body), targetProjectId: target.id };
      return toPull(await api.MergeRequests.create(head.path, head.branch, base, markedTitle(title, isDraft), options));
    },

    async editPull(path, number, { title, body, isDraft }) {
      const description = body === undefined ? undefined : escapeQuickActions(body);
      if (title === undefined && isDraft === undefined && description !== undefined)
        return toPull(await api.MergeRequests.edit(path, number, { description }));
      const present = await api.MergeRequests.show(path, number);
      const marked = markedTitle(title ?? present.title, isDraft ?? present.draft);
      return toPull(await api.MergeRequests.edit(path, number, { title: marked, description }));
    },

    async mergePull(path, number, { method, commit }) {
      // GitLab would merge in the project's own way instead, and not say so.
      if (!mergeMethodsOf(await api.Projects.show(path)).includes(method))
        throw refusal(phrase`the project's settings do not allow the method "${method}"`);
      try {
        await api.MergeRequests.merge(path, number, { sha: commit, squash: method === 'squash' });
      } catch (error) {
        throw await explainFailedMerge(error, path, number);
      }
    },
  };
}
