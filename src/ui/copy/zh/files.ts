export const files = {
  files: {
    find: '按名称查找文件',
    noMatch: '没有名称匹配的文件。',
    emptyFolder: '空',
    more: '显示更多',
    back: '返回文件列表',
    download: '下载',
    edit: '编辑',
    unsaved: '未保存的编辑',
    localEditor: '在本地编辑器中打开…',
    binaryTitle: '二进制文件',
    binaryHint: '共 {size, number} 字节，请下载后打开。',
    cut: '文件共 {size, number} 字节，这里只显示开头部分。其余内容请下载查看。',
  },
};
