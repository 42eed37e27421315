export const runChat = {
  runChat: {
    backToRun: '返回此次运行',
    chatName: '{node} · {name}',
    seatTitle: '此对话由运行主导',
    seatHint: '此节点结束后，你才能在这里发消息。停止它会取消此次运行。',
    coordinatorSeatHint: '协调者结束后，你才能在这里发消息。停止它会使此次运行失败。',
    coordinator: '协调者',
  },
};
