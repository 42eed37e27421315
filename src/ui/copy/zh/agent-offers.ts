export const agentOffers = {
  agentSettings: {
    title: '智能体设置',
    mode: '模式',
    model: '模型',
    unknownType: 'Taskproof 无法更改此类型的设置。',
  },
  agentQuestions: {
    title: '提问',
    yourAnswer: '你的回答',
    answer: '回答',
    decline: '拒绝回答',
    pattern: '须匹配 {pattern}',
    secretHint: '只发送给智能体，不在此保存。',
    secretSent: '机密，未保存',
    unknownType: 'Taskproof 无法填写此类型的字段。',
    yes: '是',
    no: '否',
    answered: '{name} 已回答',
    declined: '{name} 已拒绝回答',
    expired: '已失效',
  },
};
