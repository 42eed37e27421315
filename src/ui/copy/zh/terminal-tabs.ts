export const terminalTabs = {
  terminal: { label: '终端', exited: 'Shell 已退出。', restart: '新建 Shell', keys: '按键' },
  terminalTabs: {
    label: '已打开的终端',
    unnamed: '终端 {number}',
    add: '新建终端',
    actions: '终端操作',
    rename: '重命名…',
    renameTitle: '重命名终端',
    renameAction: '重命名',
    name: '名称',
    close: '关闭…',
    closeTitle: '关闭 {name}？',
    closeHint: '它的 Shell 以及其中运行的所有程序都会结束，对所有人生效。',
    closeAction: '关闭终端',
  },
};
