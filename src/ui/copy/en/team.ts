export const team = {
  presence: {
    here: '{names} {count, plural, one {is} other {are}} here',
    viewing: '{names} {count, plural, one {is} other {are}} viewing',
    typing: '{names} {count, plural, one {is} other {are}} typing…',
  },
  assignee: { label: 'Assignee', nobody: 'Nobody', assignedTo: 'Assigned to {name}' },
  projectMenu: {
    title: 'Projects',
    switch: 'Project: {name}',
    manage: 'People and projects',
  },
};
