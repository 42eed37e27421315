export const needsYou = {
  needsYou: {
    title: '待你处理',
    count: '{count, number} 项待处理',
    emptyTitle: '没有需要你处理的事',
    emptyHint: '提问、授权请求、失败的检查和阻碍一出现，就会显示在这里。',
    open: { attempt: '查看尝试', run: '查看运行' },
    review: '去审查',
    toBoard: '前往看板',
    requests: '等待回答',
    queue: '需要关注',
    kind: { failed_check: '检查失败', failed_step: '步骤失败', blocker: '阻碍' },
    counts: {
      failed_check: '{count, number} 项检查未通过',
      failed_step: '{count, number} 个步骤失败',
      blocker: '{count, number} 个阻碍',
    },
    nextStep: '下一步（{owner}）：{step}',
  },
};
