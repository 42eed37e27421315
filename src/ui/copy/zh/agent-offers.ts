export const agentOffers = {
  agentSettings: {
    title: '智能体设置',
    mode: '模式',
    model: '模型',
    unknownType: 'Taskproof 无法更改此类型的设置。',
  },
};
