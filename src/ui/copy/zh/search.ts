export const search = {
  search: {
    inChats: '在对话中搜索“{query}”',
    back: '返回搜索',
    later: '显示之后的消息',
    noSuchMessage: '此对话中没有这条消息，已显示对话末尾。',
  },
};
