import { expect, test } from 'vitest';
import { emptyProject, mergeTasks, reduceProject } from './project-state';

test('a late reply neither replaces a newer task nor brings back a deleted one', () => {
  const tasks = [
    { id: 'kept', revision: 5 },
    { id: 'gone', revision: 1 },
  ];
  const loaded = reduceProject(emptyProject, { type: 'snapshot', cursor: 7, snapshot: { tasks } });
  const project = reduceProject(loaded, { type: 'event', cursor: 8, event: { type: 'task.deleted', taskId: 'gone' } });
  const late = [
    { id: 'kept', revision: 4 },
    { id: 'gone', revision: 2 },
    { id: 'new', revision: 1 },
  ];
  expect(mergeTasks(project, late).tasks).toEqual({ kept: tasks[0], gone: null, new: late[2] });
});
