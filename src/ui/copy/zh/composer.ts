export const composer = {
  composer: {
    label: '消息',
    placeholder: '输入消息、@文件 或 /命令',
    placeholderBusy: '消息将排队，在本轮结束后发送',
    send: '发送',
    queue: '加入队列',
    stop: '停止',
    mode: '模式',
    model: '模型',
    attach: '添加图片',
    detach: '移除 {name}',
    tooLarge: '{name} 超过了 {limit} 的附件大小上限。',
    suggestions: '建议',
  },
};
