export const queue = {
  queue: {
    title: 'Queue',
    count: '{count, plural, one {# message} other {# messages}} queued',
    waits: '{count, plural, one {# message waits} other {# messages wait}}, because the last turn failed',
    continue: 'Continue',
    sendNow: 'Send now',
    edit: 'Edit queued message',
    remove: 'Remove from queue',
    removed: 'Removed from the queue',
    putBack: 'Put back',
    show: 'Show queued messages',
    editHint: 'It is not sent while you edit it.',
    beingEdited: 'Waits while {name} edits it',
    text: 'Text',
  },
};
