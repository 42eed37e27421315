export const needsYou = {
  needsYou: {
    title: 'Needs you',
    count: '{count, number} waiting',
    emptyTitle: 'Nothing needs you',
    emptyHint: 'Questions, permission requests, failed checks and blockers appear here the moment they come up.',
    open: { attempt: 'Open the attempt', run: 'Open the run' },
    review: 'Review',
    toBoard: 'Go to the board',
    requests: 'Waiting for an answer',
    queue: 'Needs attention',
    kind: { failed_check: 'Failed check', failed_step: 'Failed step', blocker: 'Blocker' },
    counts: {
      failed_check: '{count, plural, one {# check did not pass} other {# checks did not pass}}',
      failed_step: '{count, plural, one {# failed step} other {# failed steps}}',
      blocker: '{count, plural, one {# blocker} other {# blockers}}',
    },
    nextStep: 'Next, for {owner}: {step}',
  },
};
