export const projects = {
  projects: {
    title: 'Projects',
    hint: 'Each has its own people, board, agents, repositories and workflows.',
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
};
