export const agentWork = {
  agentWork: {
    exitCode: 'Exit code {code}',
    callsOf: 'Calls of {title}',
    earlierCalls: 'Show {count, number} earlier',
    compacting: 'Compacting the conversation',
    compacted: 'Compacted the conversation',
  },
};
