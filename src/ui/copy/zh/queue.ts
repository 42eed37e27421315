export const queue = {
  queue: {
    title: '队列',
    count: '{count, number} 条消息排队中',
    waits: '上一轮失败，{count, number} 条消息正在等待',
    continue: '继续',
    sendNow: '立即发送',
    edit: '编辑排队的消息',
    remove: '移出队列',
    removed: '已移出队列',
    putBack: '放回',
    show: '显示排队的消息',
    editHint: '编辑期间不会发送。',
    beingEdited: '{name} 正在编辑，暂不发送',
    text: '内容',
  },
};
