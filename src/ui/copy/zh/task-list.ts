export const taskList = {
  taskList: {
    end: '共 {count, number} 个任务',
    noMatch: '没有匹配的任务',
    noMatchHint: '已归档的任务和仅来自日志的任务，需按各自的状态筛选才会显示。',
    showAll: '显示全部任务',
    noTasks: '还没有任务',
    noTasksHint: '所有工作流的任务都会列在这里，最近移动的排在最前。',
  },
};
