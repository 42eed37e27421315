export const history = {
  fileLinks: {
    open: '打开 {path}',
    noSuchLine: '第 {line} 行超出了所显示的内容。',
    agentImage: '智能体发送的图片',
  },
  messageActions: {
    copy: '复制',
    copied: '已复制',
    copyFailed: '无法复制，请手动选择文本。',
    edit: '编辑并重发',
    fork: '从此处分叉',
    message: '消息',
    attachments: '它的 {count, number} 个附件会一并发送。',
    no_repository: '此任务没有仓库，因此未保留之前的文件。',
    own_checkout: '此任务在你自己的检出目录中工作，Taskproof 不会回退其中的文件。',
    no_snapshot: '没有快照保存此处的文件。',
  },
  replacedChat: {
    state: '已被取代',
    hint: '此对话已因编辑而被取代。',
    open: '打开新对话',
    restore: '恢复它的文件',
    restoreHint: '文件将恢复到编辑之前的状态，被替换的内容会保存为快照。',
    restored: '文件已恢复。',
  },
};
