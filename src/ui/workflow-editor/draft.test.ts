import { expect, test } from 'vitest';
import { completesTask } from '@/domain/workflow';
import { faultsOf } from '@/domain/workflow-faults';
import { workflowTemplates } from '@/domain/workflow-templates';
import {
  addStep,
  beginEdit,
  changeStep,
  deleteStep,
  type Edit,
  endsCompletion,
  isDirty,
  moveStep,
  newStep,
  strandedStep,
  tasksBoundFor,
} from './draft';
import { freeName } from './free-name';
import { usualTarget } from './relocation-target';

const { standard, secondOpinion } = workflowTemplates;
const clean = beginEdit(standard);
const completing = ({ draft }: Edit) => draft.steps.filter((step) => completesTask(draft, step)).map(({ id }) => id);

test('a change that is undone leaves the draft clean, whatever the order of its keys', () => {
  const changed = changeStep(clean, 'in-progress', { events: {} });
  const events = {
    on_turn_complete: [{ type: 'move_to_next' as const, requiresApproval: undefined }],
    on_enter: [{ type: 'auto_start_agent' as const }],
  };
  expect(isDirty(changed)).toBe(true);
  expect(isDirty(changeStep(changed, 'in-progress', { events }))).toBe(false);
  expect(isDirty(moveStep(clean, 0, 1))).toBe(true);
});

test('the completion flag stays on its step, and is never handed on', () => {
  const moved = moveStep(clean, 3, 2);
  expect(completing(moved)).toEqual([]);
  expect(completing(moveStep(moved, 2, 3))).toEqual(['done']);
  expect(completing(deleteStep(clean, 'done'))).toEqual([]);
});

test('a new step goes ahead of the completing one, and a draft that ends completion is noticed', () => {
  const added = addStep(clean, newStep('new', 'New'));
  expect(added.draft.steps.slice(-2).map(({ id }) => id)).toEqual(['new', 'done']);
  expect([added, moveStep(clean, 3, 2), deleteStep(clean, 'done')].map(endsCompletion)).toEqual([false, true, true]);
});

test('a deleted step’s tasks are offered a step that starts no agent and completes nothing, or none', () => {
  expect(usualTarget(standard, 'backlog')?.id).toBe('review');
  expect(usualTarget(standard, 'review')?.id).toBe('backlog');
  expect(usualTarget(deleteStep(clean, 'backlog').draft, 'review')).toBeUndefined();
});

test('a draft has one start step', () => {
  const { steps } = changeStep(clean, 'backlog', { isStart: true }).draft;
  expect(steps.filter(({ isStart }) => isStart).map(({ id }) => id)).toEqual(['backlog']);
});

test('deleting a step clears the moves and feeders that point at it', () => {
  const fed = changeStep(beginEdit(secondOpinion), 'review', { pullFromStepId: 'in-progress' });
  const { draft } = deleteStep(fed, 'in-progress');
  expect(draft.steps.find(({ id }) => id === 'review')).toMatchObject({
    pullFromStepId: null,
    events: { on_turn_start: [] },
  });
  expect(faultsOf(draft)).toEqual([]);
});

test('tasks that were bound for a deleted step go on with its own', () => {
  const first = deleteStep(clean, 'backlog', 'review');
  expect(tasksBoundFor(first, 'review', { backlog: 2, review: 1, done: 9 })).toBe(3);
  expect(deleteStep(first, 'review', 'done').relocations).toEqual({ backlog: 'done', review: 'done' });
  expect(deleteStep(first, 'review').relocations).toEqual({});
});

test('a dropped step is stranded only while it holds tasks with nowhere to go', () => {
  const dropped = deleteStep(clean, 'review');
  expect(strandedStep(dropped, standard, { done: 1 })).toBeUndefined();
  expect(strandedStep(dropped, standard, { review: 1 })?.id).toBe('review');
  expect(strandedStep(deleteStep(dropped, 'review', 'done'), standard, { review: 1 })).toBeUndefined();
});

test('a free name ignores letter case', () => {
  expect(freeName('Standard', [])).toBe('Standard');
  expect(freeName('Standard', [{ name: 'standard' }, { name: 'STANDARD 2' }])).toBe('Standard 3');
});
