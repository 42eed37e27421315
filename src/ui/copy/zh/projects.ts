export const projects = {
  projects: {
    title: '项目',
    hint: '每个项目都有各自的人员、看板、智能体、仓库和工作流。',
    current: '当前项目',
    open: '打开',
    new: '新建项目',
    create: '创建项目',
    rename: '重命名',
    name: '名称',
    goneTitle: '你已不在此项目中',
    goneHint: '所有者可以重新邀请你。',
    goOn: '打开你的其他项目',
  },
};
