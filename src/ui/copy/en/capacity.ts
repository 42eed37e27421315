export const capacity = {
  capacity: {
    title: 'Capacity',
    hint: 'The server’s own slots, which all projects share. Each runner has its own. Work past them waits, and people take turns.',
    agents: 'Agents',
    jobs: 'Set-ups and checks',
    flag: 'Change it with <code>taskproof serve {flag} N</code>',
    queue: 'This project’s work that waits. Each machine has a line of its own.',
    inUse: '{busy, number} of {slots, number} in use · {waiting, number} waiting',
  },
};
