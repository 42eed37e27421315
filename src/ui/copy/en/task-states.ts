export const taskStates = {
  deliveryMark: {
    pushed: 'Pushed',
    draft: 'Draft',
    open: 'Open',
    approved: 'Approved',
    changesRequested: 'Changes requested',
    merged: 'Merged',
    closed: 'Closed',
    notMerged: 'Not merged',
    behind: '{count, number} behind',
    conflicts: 'Conflicts in {file}{more, plural, =0 {} other { +#}}',
    updating: 'Updating',
    updateFailed: 'Update stopped',
    remoteChanged: 'Differs from its remote',
    ciFailed: 'CI failed',
    unpushed: 'Unpushed work',
    willMerge: 'Merges when ready',
  },
  closedChat: {
    completed: { title: 'This chat is completed', hint: 'Resume it with its memory. The task stays where it is.' },
    failed: {
      title: 'This chat has failed',
      hint: 'Fix the cause above, then restart. Queued messages are kept.',
    },
    cancelled: { title: 'This chat was cancelled', hint: 'Restart it to go on with the same conversation.' },
    archived: { title: 'This task is archived', hint: 'Unarchive it to go on with the chat.' },
  },
  notStarted: {
    entrant: 'Its race starts it, if its turn comes.',
    title: 'No agent has started',
    hint: 'One starts when the task enters {step}.',
    manual: 'No step ahead starts one by itself.',
    start: 'Start agent',
  },
  closedWorkspace: {
    noRepositoryTitle: 'This task has no repository',
    noRepositoryHint:
      'Its agent works in a plain folder, which Changes, Files and Terminal do not open. Proof lists what it produced.',
    noneTitle: 'No files yet',
    noneHint: 'The task gets its own copy of the repository when an agent starts.',
    notCheckedOutHint: 'The pull request’s commit is not checked out yet.',
    archivedTitle: 'This task is archived',
    archivedHint: 'Unarchive it to bring its files back.',
    viewerTitle: 'Files are for members',
    viewerHint:
      '{status, select, ready {The workspace is ready.} other {The workspace is not open.}} Ask an owner for the member role to see changes, files and the terminal.',
  },
};
