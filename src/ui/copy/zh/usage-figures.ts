export const usageFigures = {
  usageFigures: {
    tokenCount: '{count} Token',
    basis: {
      logs: '来自智能体的日志',
      agent_reported: '由智能体上报',
      mixed: '部分来自日志，部分由智能体上报',
      unknown: '未知',
    },
    costBasis: {
      client: '客户端自己给出的金额',
      estimate: '按价格表估算',
      mixed: '部分由客户端给出，部分为估算',
      unpriced: '未定价',
    },
    shortBasis: { client: '客户端金额', estimate: '估算', mixed: '部分估算', unpriced: '无价格' },
    noFigures: '未知：没有智能体提供用量数据',
    unpriced: '未定价',
    leavesOut: '不含 {count} 个未定价的 Token。',
    unattributed: '其中 {count} 来自未显示在消息中的附带调用。',
    uncertain: '其中一部分可能是分叉会话重放的历史。',
  },
};
