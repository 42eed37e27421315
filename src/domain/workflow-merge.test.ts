import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withoutReferencesTo, withStepIds } from './step-ids';
import { blankStep, type Step, type WorkflowDraft } from './workflow';
import { faultsOf } from './workflow-faults';
import { mergeWorkflows, type Side } from './workflow-merge';

const step = (id: string, fields: Partial<Step> = {}): Step => ({ ...blankStep, id, name: id, ...fields });
const workflow = (...steps: Step[]): WorkflowDraft => ({
  name: 'W',
  description: '',
  prompt: '',
  profile: null,
  kept: {},
  steps,
});
const base = workflow(step('a'), step('b'), step('c'), step('d'));
const idsOf = ({ steps }: WorkflowDraft) => steps.map(({ id }) => id);
const changed = (draft: WorkflowDraft, stepId: string, fields: Partial<Step>) =>
  workflow(...draft.steps.map((each) => (each.id === stepId ? { ...each, ...fields } : each)));
const without = (draft: WorkflowDraft, stepId: string) =>
  workflow(...draft.steps.filter(({ id }) => id !== stepId).map((each) => withoutReferencesTo(stepId, each)));
const movesTo = (stepId: string): Partial<Step> => ({ events: { on_enter: [{ type: 'move_to_step', stepId }] } });

const edit = fc.record({
  type: fc.constantFrom('prompt', 'color', 'link', 'add', 'delete', 'reorder'),
  at: fc.nat(),
  to: fc.nat(),
});

/** Whatever a side writes or adds carries that side's name. */
const editedBy = (side: Side) =>
  fc.array(edit, { maxLength: 5 }).map((edits) =>
    edits.reduce((draft, { type, at, to }, index) => {
      const { steps } = draft;
      const [from, target] = [at % steps.length, to % steps.length];
      const { id } = steps[from];
      switch (type) {
        case 'link':
          return changed(draft, id, movesTo(steps[target].id));
        case 'add':
          return workflow(...steps.toSpliced(target, 0, step(`${side}${index}`)));
        case 'delete':
          return steps.length > 3 ? without(draft, id) : draft;
        case 'reorder':
          return workflow(...steps.toSpliced(from, 1).toSpliced(target, 0, steps[from]));
        default:
          return changed(draft, id, { [type]: side });
      }
    }, base),
  );

test('an edit merged with no edit, or with itself, is that edit', () => {
  const property = fc.property(editedBy('mine'), (edited) => {
    for (const [mine, theirs] of [
      [edited, base],
      [base, edited],
      [edited, edited],
    ]) {
      expect(mergeWorkflows({ base, mine, theirs }, 'mine')).toEqual({ merged: edited, clashes: [] });
    }
  });
  fc.assert(property);
});

test('whatever two people do, the merge can be saved, and nothing that either wrote is lost without a clash', () => {
  const winners = fc.constantFrom<Side>('mine', 'theirs');
  const property = fc.property(editedBy('mine'), editedBy('theirs'), winners, (mine, theirs, winner) => {
    const { merged, clashes } = mergeWorkflows({ base, mine, theirs }, winner);
    expect(faultsOf(merged)).toEqual([]);
    expect(new Set(idsOf(merged)).size).toBe(merged.steps.length);
    for (const [side, { steps }] of Object.entries({ mine, theirs })) {
      for (const written of steps) {
        const result = merged.steps.find(({ id }) => id === written.id);
        if (written.id.startsWith(side)) expect(result).toBeDefined();
        for (const field of ['prompt', 'color'] as const) {
          if (written[field] !== side || result?.[field] === side) continue;
          expect(side).not.toBe(winner);
          const stepId = written.id;
          expect(clashes).toContainEqual(result ? { kind: 'step', stepId, field } : { kind: 'deletion', stepId });
        }
      }
    }
  });
  fc.assert(property);
});

test('edits of different steps, fields and triggers do not clash, and a new step keeps its neighbour', () => {
  const exits: Step['events'] = { on_exit: [{ type: 'reset_agent_context' }] };
  const mine = workflow(step('a', { prompt: 'Mine', events: exits }), step('b'), step('c'), step('new'), step('d'));
  const theirs = workflow(step('b', { wipLimit: 2 }), step('a', { name: 'A', ...movesTo('d') }), step('c'), step('d'));
  const both = step('a', { name: 'A', prompt: 'Mine', events: { ...exits, ...movesTo('d').events } });
  expect(mergeWorkflows({ base, mine, theirs }, 'mine')).toEqual({
    merged: workflow(step('b', { wipLimit: 2 }), both, step('c'), step('new'), step('d')),
    clashes: [],
  });
});

test.each([
  ['start', changed(base, 'a', { isStart: true }), changed(base, 'b', { isStart: true })],
  ['deletion', without(base, 'b'), changed(base, 'a', movesTo('b'))],
  ['order', workflow(...base.steps.toReversed()), workflow(step('b'), step('a'), step('c'), step('d'))],
])('a clash of %s goes to the winner', (kind, mine, theirs) => {
  const versions = { base, mine, theirs };
  const { merged, clashes } = mergeWorkflows(versions, 'theirs');
  expect(clashes).toMatchObject([{ kind }]);
  expect(merged).toEqual(theirs);
  expect(idsOf(mergeWorkflows(versions, 'mine').merged)).toEqual(idsOf(mine));
});

test('a draft merged with its own save, whose reply was lost, has its new step once', () => {
  const mine = workflow(...changed(base, 'a', movesTo('new')).steps, step('new'));
  const theirs = workflow(...mine.steps.map((each) => withStepIds(each, new Map([['new', 'stored']]))));
  expect(mergeWorkflows({ base, mine, theirs }, 'mine')).toEqual({ merged: theirs, clashes: [] });
});

test('a deleted step that is kept after all keeps the moves into it, and stays a feeder', () => {
  const linked = changed(base, 'a', { ...movesTo('c'), pullFromStepId: 'c' });
  const mine = changed(linked, 'c', { prompt: 'mine' });
  expect(mergeWorkflows({ base: linked, mine, theirs: without(linked, 'c') }, 'mine').merged).toEqual(mine);
});
