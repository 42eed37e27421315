import { z } from 'zod';
import type { ForgeClient, ForgeThread } from '../forge-client';
import { type GiteaApi, ownerAndName, read, readAll } from './gitea-api';
import { listOf, login, text, time } from './gitea-shapes';
import { generalThread, oldestThreadFirst } from './threads';

const reviewShape = z.object({
  id: z.number(),
  user: login,
  state: z.string(),
  body: text,
  html_url: text,
  submitted_at: time,
  comments_count: z.number(),
  /** Whether the reviewer is one whose verdict counts. */
  official: z.boolean(),
  dismissed: z.boolean(),
});

const commentShape = z.object({ id: z.number(), user: login, body: text, html_url: text, created_at: time });

const lineCommentShape = commentShape.extend({
  path: z.string(),
  diff_hunk: text,
  /** The line on the new side, or else 0. */
  position: z.number(),
  original_position: z.number(),
  resolver: z.object({}).nullish(),
});

type Comment = z.infer<typeof commentShape>;
type LineComment = z.infer<typeof lineCommentShape>;

const toComment = (id: string, comment: Omit<Comment, 'id'>) => ({
  id,
  author: comment.user,
  body: comment.body,
  url: comment.html_url,
  createdAt: comment.created_at,
});

/** Gitea has no threads: it shows the comments on one line together, and marks the first when they are resolved. */
function onLines(comments: LineComment[]) {
  const threads = new Map<string, ForgeThread>();
  for (const comment of comments.toSorted((a, b) => a.id - b.id)) {
    const id = `comment-${comment.id}`;
    const place = `${comment.position} ${comment.original_position} ${comment.path}`;
    const thread = threads.get(place) ?? {
      id,
      file: comment.path,
      line: comment.position || comment.original_position,
      side: comment.position ? 'new' : 'old',
      hunk: comment.diff_hunk || null,
      isResolved: Boolean(comment.resolver),
      isOutdated: false,
      comments: [],
    };
    thread.comments.push(toComment(id, comment));
    threads.set(place, thread);
  }
  return [...threads.values()];
}

export function giteaReviews(api: GiteaApi) {
  const reviewsOf = (path: string, number: number) =>
    readAll(listOf(reviewShape), (paging) => api.repos.repoListPullReviews(...ownerAndName(path), number, paging));

  return {
    async reviewState(path, number) {
      // Asking a reviewer again takes the place of their verdict.
      const verdicts = ['APPROVED', 'REQUEST_CHANGES', 'REQUEST_REVIEW'];
      const reviews = (await reviewsOf(path, number)).filter(({ state }) => verdicts.includes(state));
      const latest = new Map(reviews.map((review) => [review.user, review]));
      const states = [...latest.values()]
        .filter((review) => review.official && !review.dismissed)
        .map(({ state }) => state);
      if (states.includes('REQUEST_CHANGES')) return 'changes_requested';
      return states.includes('APPROVED') ? 'approved' : 'none';
    },

    async threads(path, number) {
      const repository = ownerAndName(path);
      const reviews = (await reviewsOf(path, number)).filter(({ state }) => state !== 'PENDING');
      const lineComments: LineComment[] = [];
      for (const { id } of reviews.filter((review) => review.comments_count > 0))
        lineComments.push(
          ...(await read(listOf(lineCommentShape), api.repos.repoGetPullReviewComments(...repository, number, id))),
        );
      const comments = await read(listOf(commentShape), api.repos.issueGetComments(...repository, number));
      return [
        ...reviews
          .filter(({ body }) => body.trim())
          .map((review) =>
            generalThread(toComment(`review-${review.id}`, { ...review, created_at: review.submitted_at })),
          ),
        ...onLines(lineComments),
        ...comments.map((comment) => generalThread(toComment(`comment-${comment.id}`, comment))),
      ].sort(oldestThreadFirst);
    },

    async reply(path, number, { file, line, side }, body) {
      const repository = ownerAndName(path);
      // A comment on a line is sent as a review, which would also publish one that the person is still writing.
      if (file && line && !(await reviewsOf(path, number)).some(({ state }) => state === 'PENDING')) {
        const comment = { path: file, body, [side === 'old' ? 'old_position' : 'new_position']: line };
        await api.repos.repoCreatePullReview(...repository, number, { event: 'COMMENT', comments: [comment] });
        return;
      }
      await api.repos.issueCreateComment(...repository, number, { body });
    },
  } satisfies Partial<ForgeClient>;
}
