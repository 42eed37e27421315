import { createHash } from 'node:crypto';

const VERDICT_NOTES = { approve: 'approved this merge request', request_changes: 'requested changes' };

const discussion = (comments, thread = null) => ({
  id: createHash('sha1').update(`${comments[0].id} ${comments[0].isSystem}`).digest('hex'),
  comments,
  thread,
});

/** All that is written on a merge request, oldest first. A reply to a comment on the whole names it as `repliesTo`. */
export function discussionsOf(pull) {
  const onTheWhole = [...pull.reviews, ...pull.comments].filter(({ body, repliesTo }) => body && !repliesTo);
  const verdicts = pull.reviews.filter(({ verdict }) => verdict !== 'comment');
  return [
    ...onTheWhole.map((first) => discussion([first, ...pull.comments.filter(({ repliesTo }) => repliesTo === first)])),
    ...pull.threads.map((thread) => discussion(thread.comments, thread)),
    ...verdicts.map((review) => discussion([{ ...review, body: VERDICT_NOTES[review.verdict], isSystem: true }])),
  ].sort((a, b) => a.comments[0].id - b.comments[0].id);
}
