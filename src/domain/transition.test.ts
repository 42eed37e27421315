import fc from 'fast-check';
import { expect, test } from 'vitest';
import { taskStates } from './task';
import { decideTransition } from './transition';

const step = fc.record({
  name: fc.constantFrom('Done', 'Work'),
  isStart: fc.boolean(),
  completeTaskOnEnter: fc.boolean(),
  events: fc.constant({}),
});

const moves = fc
  .record({
    steps: fc.array(step, { minLength: 1, maxLength: 4 }),
    state: fc.option(fc.constantFrom(...taskStates)),
    mover: fc.constantFrom('person', 'rule'),
    from: fc.nat(),
    to: fc.nat(),
  })
  .map(({ steps, state, mover, from, to }) => {
    const workflow = { steps: steps.map((fields, index) => ({ ...fields, id: `${index}` })) };
    const place = state && { state, stepId: `${from % steps.length}` };
    const target = workflow.steps[to % steps.length];
    const decision = decideTransition(workflow, place, { type: 'move', step: target }, mover);
    return { place, target, mover, decision, isLast: target === workflow.steps.at(-1) };
  });

test('only a person’s move to a flagged last step completes a task, and it is a sign-off', () => {
  fc.assert(
    fc.property(moves, ({ place, target, mover, decision, isLast }) => {
      const isClosed = place?.state === 'failed' || place?.state === 'cancelled';
      const isRepeat = place?.state === 'completed' && place.stepId === target.id;
      const completes = isLast && target.completeTaskOnEnter && mover === 'person' && !isClosed && !isRepeat;
      expect([decision?.state === 'completed', decision?.signOff ?? false]).toEqual([completes, completes]);
    }),
  );
});

test('a move never changes the state of a failed or cancelled task, or runs its actions', () => {
  fc.assert(
    fc.property(moves, ({ place, decision }) => {
      if (decision && ['failed', 'cancelled'].includes(place?.state))
        expect(decision).toMatchObject({ state: place.state, enters: false });
    }),
  );
});

test('a completed task cannot be cancelled', () => {
  expect(() =>
    decideTransition({ steps: [] }, { state: 'completed', stepId: '0' }, { type: 'cancel' }, 'person'),
  ).toThrow('already completed');
});
