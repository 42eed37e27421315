// From GitHub's shapes to ours.

import type { RestEndpointMethodTypes } from '@octokit/rest';
import { mergeMethods } from '@/domain/pull-request';
import type { ForgeIssue, ForgePull, ForgeRepository } from '../forge-client';

type Methods = RestEndpointMethodTypes;
type Repository =
  | Methods['repos']['get']['response']['data']
  | Methods['repos']['listForAuthenticatedUser']['response']['data'][number];
export type Issue =
  | Methods['issues']['get']['response']['data']
  | Methods['search']['issuesAndPullRequests']['response']['data']['items'][number];
type Pull = Methods['pulls']['get']['response']['data'] | Methods['pulls']['list']['response']['data'][number];

/** `ghost` is GitHub's name for a deleted account. */
export const loginOf = (user: { login: string } | null) => user?.login ?? 'ghost';

export const isoTime = (time: string) => new Date(time).toISOString();

export function toRepository(repository: Repository): ForgeRepository {
  const isAllowed = {
    merge: repository.allow_merge_commit,
    squash: repository.allow_squash_merge,
    rebase: repository.allow_rebase_merge,
  };
  return {
    path: repository.full_name,
    description: repository.description ?? '',
    url: repository.html_url,
    cloneUrl: repository.clone_url,
    defaultBranch: repository.default_branch,
    isPrivate: repository.private,
    // Lists do not tell, and neither is every token told.
    mergeMethods: mergeMethods.filter((method) => isAllowed[method] !== false),
  };
}

export const labelsOf = (issue: Issue) =>
  issue.labels.flatMap((label) => (typeof label === 'string' ? label : (label.name ?? [])));

export const toIssue = (issue: Issue): ForgeIssue => ({
  number: issue.number,
  url: issue.html_url,
  title: issue.title,
  body: issue.body ?? '',
  author: loginOf(issue.user),
  isOpen: issue.state === 'open',
  labels: labelsOf(issue),
  updatedAt: isoTime(issue.updated_at),
});

function stateOf(pull: Pull) {
  if (pull.state === 'open') return 'open';
  return pull.merged_at ? 'merged' : 'closed';
}

export const toPull = (pull: Pull): ForgePull => ({
  number: pull.number,
  url: pull.html_url,
  title: pull.title,
  body: pull.body ?? '',
  isDraft: pull.draft ?? false,
  author: loginOf(pull.user),
  state: stateOf(pull),
  head: {
    branch: pull.head.ref,
    commit: pull.head.sha,
    ref: `refs/pull/${pull.number}/head`,
    // The repository is null once a fork is deleted.
    isFork: pull.head.repo?.id !== pull.base.repo.id,
  },
  base: pull.base.ref,
  updatedAt: isoTime(pull.updated_at),
});
