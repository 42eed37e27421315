export const capacity = {
  capacity: {
    waiting:
      'Waiting for a free {purpose, select, agent {agent} setup {set-up} other {check}} slot · {position, selectordinal, one {#st} two {#nd} few {#rd} other {#th}} in line',
    title: 'Capacity',
    hint: 'All projects share these slots. Work past them waits, and people take turns.',
    agents: 'Agents',
    jobs: 'Set-ups and checks',
    flag: 'Change it with <code>taskproof serve {flag} N</code>',
    inUse: '{busy, number} of {slots, number} in use · {waiting, number} waiting',
  },
};
