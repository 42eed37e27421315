export const agentWork = {
  agentWork: {
    exitCode: '退出码 {code}',
    callsOf: '{title} 的调用',
    earlierCalls: '显示之前的 {count, number} 次',
    compacting: '正在压缩对话',
    compacted: '已压缩对话',
  },
};
