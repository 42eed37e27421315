export const agentOffers = {
  agentSettings: {
    title: 'Agent settings',
    mode: 'Mode',
    model: 'Model',
    unknownType: 'Taskproof cannot change a setting of this type.',
  },
  agentQuestions: {
    title: 'Question',
    yourAnswer: 'Your answer',
    answer: 'Answer',
    decline: 'Decline',
    pattern: 'Must match {pattern}',
    secretHint: 'Sent to the agent, and not stored here.',
    secretSent: 'Secret, not stored',
    unknownType: 'Taskproof cannot fill in a field of this type.',
    yes: 'Yes',
    no: 'No',
    answered: 'Answered by {name}',
    declined: 'Declined by {name}',
    expired: 'No longer open',
  },
};
