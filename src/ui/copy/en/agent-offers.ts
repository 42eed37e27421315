export const agentOffers = {
  agentSettings: {
    title: 'Agent settings',
    mode: 'Mode',
    model: 'Model',
    unknownType: 'Taskproof cannot change a setting of this type.',
  },
};
