import type { Octokit } from '@octokit/rest';
import type { ForgeClient, ForgeThread } from '../forge-client';
import { nullIfNotFound } from './failures';
import { repositoryAt } from './github-api';
import type { GitHubGraphql } from './github-graphql';
import { isoTime, loginOf } from './github-shapes';
import { readPages } from './read-pages';
import { generalThread, oldestThreadFirst } from './threads';

interface Written {
  id: number | bigint;
  user: { login: string } | null;
  body?: string;
  html_url: string;
}

type Comment = ForgeThread['comments'][number];

/** Each kind is numbered by itself, so an id is unique only together with its kind. */
const toComment = (kind: 'line' | 'review' | 'comment', written: Written, time: string): Comment => ({
  id: `${kind}-${written.id}`,
  author: loginOf(written.user),
  body: written.body ?? '',
  url: written.html_url,
  createdAt: isoTime(time),
});

export function gitHubReviews(
  { rest }: Octokit,
  graphql: GitHubGraphql,
): Pick<ForgeClient, 'reviewState' | 'threads' | 'reply'> {
  async function threadsOnLines(path: string, number: number): Promise<ForgeThread[]> {
    const pull = { ...repositoryAt(path), pull_number: number };
    const comments = await readPages((paging) => rest.pulls.listReviewComments({ ...pull, ...paging }));
    if (comments.length === 0) return [];
    const states = await graphql.listOfPull('reviewThreads', path, number);
    const stateByFirstComment = new Map(states.map((state) => [state.comments.nodes[0]?.id, state]));
    const byThread = new Map<string, typeof comments>();
    for (const comment of comments) {
      const key = String(comment.in_reply_to_id ?? comment.id);
      byThread.set(key, [...(byThread.get(key) ?? []), comment]);
    }
    return [...byThread.values()].flatMap((thread) => {
      const [first] = thread;
      if (!first) return [];
      const state = stateByFirstComment.get(first.node_id);
      return {
        id: `line-${first.id}`,
        file: first.path,
        line: first.subject_type === 'file' ? null : (first.line ?? first.original_line ?? null),
        side: first.side === 'LEFT' ? 'old' : 'new',
        hunk: first.diff_hunk || null,
        isResolved: state?.isResolved ?? false,
        isOutdated: state?.isOutdated ?? false,
        comments: thread.map((comment) => toComment('line', comment, comment.created_at)),
      };
    });
  }

  return {
    async reviewState(path, number) {
      const states = (await graphql.listOfPull('latestOpinionatedReviews', path, number)).map(({ state }) => state);
      if (states.includes('CHANGES_REQUESTED')) return 'changes_requested';
      return states.includes('APPROVED') ? 'approved' : 'none';
    },

    // One request after the other, as GitHub asks of its clients.
    async threads(path, number) {
      const pull = { ...repositoryAt(path), pull_number: number };
      const issue = { ...repositoryAt(path), issue_number: number };
      const reviews = await readPages((paging) => rest.pulls.listReviews({ ...pull, ...paging }));
      const comments = await readPages((paging) => rest.issues.listComments({ ...issue, ...paging }));
      // A review that its author has not sent yet has no time.
      const summaries = reviews.flatMap((review) =>
        review.body && review.submitted_at ? toComment('review', review, review.submitted_at) : [],
      );
      const threads = [
        ...summaries.map(generalThread),
        ...(await threadsOnLines(path, number)),
        ...comments.map((comment) => generalThread(toComment('comment', comment, comment.created_at))),
      ];
      return threads.sort(oldestThreadFirst);
    },

    async reply(path, number, thread, body) {
      const repository = repositoryAt(path);
      const first = /^line-(\d+)$/.exec(thread.id)?.[1];
      const reply =
        first &&
        (await rest.pulls
          .createReplyForReviewComment({ ...repository, pull_number: number, comment_id: Number(first), body })
          .catch(nullIfNotFound));
      if (!reply) await rest.issues.createComment({ ...repository, issue_number: number, body });
    },
  };
}
