import { expect, test } from 'vitest';
import type { Step } from '@/domain/workflow';
import { workflowTemplates } from '@/domain/workflow-templates';
import { layOutDiagram, NODE } from './diagram-layout';
import { newStep } from './draft';

test('the diagram has an arrow for each move that can happen', () => {
  const { arrows } = layOutDiagram(workflowTemplates.planThenBuild);
  expect(arrows.map(({ from, to, trigger, waitsForPerson }) => [from.id, to.id, trigger, waitsForPerson])).toEqual([
    ['plan', 'build', 'on_turn_complete', true],
    ['build', 'review', 'on_turn_complete', false],
    ['review', 'build', 'on_turn_start', false],
  ]);
});

test('labels keep clear of the steps and of each other', () => {
  const events: Step['events'] = {
    on_enter: [{ type: 'move_to_next' }],
    on_turn_start: [{ type: 'move_to_previous' }],
    on_turn_complete: [{ type: 'move_to_step', stepId: 'a' }],
  };
  const { nodes, arrows } = layOutDiagram({ steps: ['a', 'b', 'c'].map((id) => ({ ...newStep(id, id), events })) });
  const rows = arrows.map(({ label }) => label.y);
  expect(new Set(rows).size).toBe(6);
  expect(rows.filter((row) => nodes.some(({ y }) => row >= y && row <= y + NODE.height))).toEqual([]);
});
