export const tasks = {
  'An observed task has no workspace of its own. Name one to work in.': '观察到的任务没有自己的工作区。请指定一个。',
  'has no subtasks': '没有子任务',
  'A task can wait for at most {0} others.': '一个任务最多能等待 {0} 个其他任务。',
  'cannot wait for another': '不能等待其他任务',
  'This task has already started, so it cannot wait for another.': '此任务已经开始，不能再等待其他任务。',
  'This task starts by its schedule, so it cannot wait for another.': '此任务按计划开始，不能等待其他任务。',
  'That would be a cycle: the task would end up waiting for itself.': '这会形成循环：任务最终会等待它自己。',
  '{0} is a viewer, and could not act on it. Make them a member first.':
    '{0} 是查看者，无法处理它。请先把对方设为成员。',
  'This task is archived. Unarchive it first.': '此任务已归档。请先取消归档。',
};
