export const capacity = {
  capacity: {
    title: 'Capacity',
    hint: 'All projects share these slots. Work past them waits, and people take turns.',
    agents: 'Agents',
    jobs: 'Set-ups and checks',
    flag: 'Change it with <code>taskproof serve {flag} N</code>',
    inUse: '{busy, number} of {slots, number} in use · {waiting, number} waiting',
  },
};
