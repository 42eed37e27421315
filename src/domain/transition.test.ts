import fc from 'fast-check';
import { expect, test } from 'vitest';
import { judge } from './gate';
import { isActive, taskStates } from './task';
import { decideTransition } from './transition';

const step = fc.record({
  name: fc.constantFrom('Done', 'Work'),
  isStart: fc.boolean(),
  completeTaskOnEnter: fc.boolean(),
});

const moves = fc
  .record({
    steps: fc.array(step, { minLength: 1, maxLength: 4 }),
    state: fc.constantFrom(...taskStates),
    awaitsDependencies: fc.boolean(),
    type: fc.constantFrom('move', 'admit'),
    byPerson: fc.boolean(),
    hasRoom: fc.boolean(),
    from: fc.nat(),
    to: fc.nat(),
  })
  .map(({ steps, state, awaitsDependencies, type, byPerson, hasRoom, from, to }) => {
    const workflow = { steps: steps.map((fields, index) => ({ ...fields, id: `${index}` })) };
    const position = {
      state,
      stepId: `${from % steps.length}`,
      awaitsDependencies,
      awaitsSlot: false,
      pendingMove: null,
      blocker: null,
    };
    const target = workflow.steps[(type === 'admit' ? from : to) % steps.length];
    const gateAnswer = judge({ byPerson, assessment: { checks: [], findings: [] } });
    const decision = decideTransition(workflow, position, { type, step: target }, { hasRoom, gateAnswer });
    const isCompleting = target === workflow.steps.at(-1) && target.completeTaskOnEnter;
    return { position, target, byPerson, hasRoom, decision, isCompleting };
  });

test('only a move that passes the gate into a flagged last step with room completes a task', () => {
  fc.assert(
    fc.property(moves, ({ position, byPerson, hasRoom, decision, isCompleting }) => {
      const completes = isCompleting && byPerson && hasRoom && isActive(position.state);
      expect(Boolean(decision?.completion)).toBe(completes);
      if (decision?.position.state === 'completed')
        expect(completes || (isCompleting && position.state === 'completed')).toBe(true);
    }),
  );
});

test('a move that the gate refuses leaves the task blocked in its step, and shows the move', () => {
  fc.assert(
    fc.property(moves, ({ position, target, byPerson, decision, isCompleting }) => {
      if (!isCompleting || byPerson || !isActive(position.state)) return;
      expect(decision).toMatchObject({
        enters: false,
        position: { stepId: position.stepId, state: 'blocked', pendingMove: { stepId: target.id, reason: 'sign_off' } },
      });
    }),
  );
});

test('entry actions never run for a task that failed, was cancelled, waits for others or finds no room', () => {
  fc.assert(
    fc.property(moves, ({ position, hasRoom, decision }) => {
      const isClosed = ['failed', 'cancelled'].includes(position.state);
      if (decision && isClosed) expect(decision.position.state).toBe(position.state);
      if (isClosed || position.awaitsDependencies || !hasRoom) expect(decision?.enters ?? false).toBe(false);
    }),
  );
});

test('a completed task cannot be cancelled', () => {
  expect(() => decideTransition({ steps: [] }, { state: 'completed', stepId: '0' }, { type: 'cancel' }, {})).toThrow(
    'already completed',
  );
});
