export const team = {
  projects: {
    title: 'Projects',
    hint: 'Each has its own people, board, agents, repositories and workflows.',
    switch: 'Project: {name}',
    manage: 'People and projects',
    current: 'Open now',
    open: 'Open',
    new: 'New project',
    create: 'Create project',
    rename: 'Rename',
    name: 'Name',
    goneTitle: 'You are no longer in this project',
    goneHint: 'An owner can invite you again.',
    goOn: 'Open your other project',
  },
  presence: {
    here: '{names} {count, plural, one {is} other {are}} here',
    viewing: '{names} {count, plural, one {is} other {are}} viewing',
    typing: '{names} {count, plural, one {is} other {are}} typing…',
  },
  assignee: { label: 'Assignee', nobody: 'Nobody', assignedTo: 'Assigned to {name}' },
};
