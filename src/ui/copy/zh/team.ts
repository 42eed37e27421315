export const team = {
  presence: {
    here: '{names}{count, plural, other { 在线}}',
    viewing: '{names}{count, plural, other { 正在查看}}',
    typing: '{names}{count, plural, other { 正在输入…}}',
  },
  assignee: { label: '负责人', nobody: '无人', assignedTo: '负责人：{name}' },
  projectMenu: {
    title: '项目',
    switch: '项目：{name}',
    manage: '人员与项目',
  },
};
