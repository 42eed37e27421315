// What is read of Gitea's answers. The library's types make every field optional, so these say which must be there.

import { z } from 'zod';
import { mergeMethods } from '@/domain/pull-request';
import type { ForgeIssue, ForgePull, ForgeRepository, PullText } from '../forge-client';

/** Go writes an empty list as null. */
export const listOf = <Item>(item: z.ZodType<Item>) =>
  z
    .array(item)
    .nullable()
    .transform((items) => items ?? []);

export const text = z
  .string()
  .nullish()
  .transform((value) => value ?? '');

/** Gitea writes times in its own zone. */
export const time = z.string().transform((value) => new Date(value).toISOString());

/** What a deleted account wrote has no user. */
export const login = z
  .object({ login: z.string() })
  .nullish()
  .transform((user) => user?.login ?? 'ghost');

export const repositoryShape = z
  .object({
    full_name: z.string(),
    description: text,
    html_url: z.string(),
    clone_url: z.string(),
    default_branch: z.string(),
    private: z.boolean(),
    allow_merge_commits: z.boolean(),
    allow_squash_merge: z.boolean(),
    allow_rebase: z.boolean(),
  })
  .transform((repository): ForgeRepository => {
    const allows = {
      merge: repository.allow_merge_commits,
      squash: repository.allow_squash_merge,
      rebase: repository.allow_rebase,
    };
    return {
      path: repository.full_name,
      description: repository.description,
      url: repository.html_url,
      cloneUrl: repository.clone_url,
      defaultBranch: repository.default_branch,
      isPrivate: repository.private,
      mergeMethods: mergeMethods.filter((method) => allows[method]),
    };
  });

const issueOrPull = z.object({
  number: z.number(),
  html_url: z.string(),
  title: z.string(),
  body: text,
  user: login,
  state: z.enum(['open', 'closed']),
  updated_at: time,
});

export const issueShape = issueOrPull.extend({
  labels: listOf(z.object({ name: z.string() })),
  pull_request: z.object({}).nullish(),
});

export const toIssue = (issue: z.infer<typeof issueShape>): ForgeIssue => ({
  number: issue.number,
  url: issue.html_url,
  title: issue.title,
  body: issue.body,
  author: issue.user,
  isOpen: issue.state === 'open',
  labels: issue.labels.map(({ name }) => name),
  updatedAt: issue.updated_at,
});

/** A pull request is a draft while its title begins with one of these, unless the administrator has chosen others. */
const DRAFT_MARKS = /^(?:(?:WIP:|\[WIP\])\s*)+/i;

export function markedTitle({ title, isDraft }: Pick<PullText, 'title' | 'isDraft'>) {
  const plain = title.replace(DRAFT_MARKS, '');
  return isDraft ? `WIP: ${plain}` : plain;
}

// `label` stays the branch's name, where `ref` changes once the branch is deleted.
const branchShape = z.object({
  label: z.string(),
  sha: z.string(),
  repo_id: z.number(),
  repo: z.object({ full_name: z.string() }).nullish(),
});

export const pullShape = issueOrPull.extend({
  merged: z.boolean(),
  draft: z.boolean().optional(),
  head: branchShape,
  base: branchShape,
});

export const toPull = (pull: z.infer<typeof pullShape>): ForgePull => ({
  number: pull.number,
  url: pull.html_url,
  title: pull.title.replace(DRAFT_MARKS, ''),
  body: pull.body,
  isDraft: pull.draft ?? DRAFT_MARKS.test(pull.title),
  author: pull.user,
  state: pull.merged ? 'merged' : pull.state,
  head: {
    branch: pull.head.label,
    commit: pull.head.sha,
    ref: `refs/pull/${pull.number}/head`,
    isFork: pull.head.repo_id !== pull.base.repo_id,
  },
  base: pull.base.label,
  updatedAt: pull.updated_at,
});
