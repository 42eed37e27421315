export const searchScreen = {
  searchScreen: {
    placeholder: '词语、名称或路径',
    results: '找到的消息',
    startTitle: '查找说过的任何内容',
    startHint: '搜索成员和智能体在此项目的对话中写下的内容，包括已归档的任务。',
    emptyTitle: '没有匹配的消息',
    emptyHint: '消息必须包含你输入的所有词语，英文单词可只输入开头。符号、工具调用及其输出不在搜索范围内。',
    indexingTitle: '仍在为消息建立索引',
    indexingHint: '完成之前，这里的结果可能不全。',
    again: '重新搜索',
    older: '显示更早的结果',
    thinking: '{name}（思考）',
  },
};
