import fc from 'fast-check';
import { expect, test } from 'vitest';
import { emptyProject, mergeTasks, reduceProject } from './project-state';

const task = (id, revision, workspace = { id: 'shared', revision: 0 }) => ({ id, revision, workspace });
const load = (...tasks) => reduceProject(emptyProject, { type: 'snapshot', cursor: 0, snapshot: { tasks } });
const hear = (project, event) => reduceProject(project, { type: 'event', cursor: project.cursor + 1, event });

test('a late reply neither replaces a newer task nor brings back a deleted one', () => {
  const project = hear(load(task('kept', 5), task('gone', 1)), { type: 'task.deleted', taskId: 'gone' });
  const late = [task('kept', 4), task('gone', 2), task('new', 1)];
  expect(mergeTasks(project, late).tasks).toEqual({ kept: task('kept', 5), gone: null, new: task('new', 1) });
});

test('a workspace ends at its newest revision, in whatever order and by whichever task it arrives', () => {
  const arrivals = fc.array(fc.tuple(fc.nat(20), fc.constantFrom('event', 'owner', 'borrower')), { minLength: 1 });
  fc.assert(
    fc.property(arrivals, (all) => {
      const project = all.reduce((state, [revision, way]) => {
        const workspace = { id: 'shared', revision };
        return way === 'event'
          ? hear(state, { type: 'workspace.put', workspace })
          : mergeTasks(state, [task(way, 1, workspace)]);
      }, load());
      const afterDeletion = hear(project, { type: 'task.deleted', taskId: 'owner' });
      expect(afterDeletion.workspaces.shared.revision).toBe(Math.max(...all.map(([revision]) => revision)));
    }),
  );
});
