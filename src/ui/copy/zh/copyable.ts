export const copyable = {
  copyable: { copy: '复制：{label}', copied: '已复制', byHand: '此浏览器不允许自动复制。文本已选中，请手动复制。' },
};
