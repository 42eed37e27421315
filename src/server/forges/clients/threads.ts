import type { ForgeThread } from '../forge-client';

/** A comment on the pull request as a whole, which GitHub and Gitea keep outside any thread. */
export const generalThread = (comment: ForgeThread['comments'][number]): ForgeThread => ({
  id: comment.id,
  file: null,
  line: null,
  side: 'new',
  hunk: null,
  isResolved: false,
  isOutdated: false,
  comments: [comment],
});

const startOf = (thread: ForgeThread) => thread.comments[0]?.createdAt ?? '';

export const oldestThreadFirst = (a: ForgeThread, b: ForgeThread) => startOf(a).localeCompare(startOf(b));
