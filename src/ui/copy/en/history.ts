export const history = {
  fileLinks: {
    open: 'Open {path}',
    noSuchLine: 'Line {line} is past the end of what is shown.',
    agentImage: 'Image from the agent',
  },
  messageActions: {
    copy: 'Copy',
    copied: 'Copied',
    copyFailed: 'Could not copy. Select the text instead.',
    edit: 'Edit and resend',
    fork: 'Fork from here',
    message: 'Message',
    attachments: '{count, plural, one {Its attachment goes} other {Its # attachments go}} with it.',
    no_repository: 'This task has no repository, so its earlier files were not kept.',
    own_checkout: 'This task works in your own checkout, which Taskproof never rewinds.',
    no_snapshot: 'No snapshot holds the files as they were here.',
  },
  replacedChat: {
    state: 'replaced',
    hint: 'An edit replaced this chat.',
    open: 'Go to new chat',
    restore: 'Restore its files',
    restoreHint: 'The files go back to how they were before the edit. What that replaces is kept as a snapshot.',
    restored: 'The files were restored.',
  },
};
