/** For the service worker, which has no formatter: plain text only. */
export const notifications = {
  permission: 'Asks for permission',
  question: 'Has a question',
  approval: 'An attempt needs approval',
  failed_check: 'A check failed',
  failed: 'Stopped with an error',
  blocked: 'Is blocked',
  finished: 'Finished. It is your turn.',
  mention: 'You were mentioned',
  review_request: 'Your review was requested',
  approved: 'Approved',
  changes_requested: 'Changes were requested',
  test: 'Notifications work on this device.',
};
