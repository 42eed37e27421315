export const taskList = {
  taskList: {
    end: '{count, plural, one {# task} other {# tasks}}',
    noMatch: 'No task matches',
    noMatchHint: 'Archived tasks, and those that were only seen in logs, are under a status of their own.',
    showAll: 'Show all tasks',
    noTasks: 'No tasks yet',
    noTasksHint: 'The tasks of every workflow are listed here, the most recently moved first.',
  },
};
