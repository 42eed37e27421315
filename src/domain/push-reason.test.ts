import fc from 'fast-check';
import { expect, test } from 'vitest';
import { followWork, noProgress } from './push-reason';
import { isBusy } from './task';

const anyTask = fc.record({
  state: fc.constantFrom('in_progress', 'completed', 'cancelled'),
  archived: fc.constantFrom(false, false, false, true),
  execution: fc.constantFrom('running', 'finished', 'cancelled', 'lost'),
  control: fc.constantFrom('ready', 'ready', 'awaiting_approval'),
  failure: fc.constantFrom(null, { summary: 'It died' }),
  blocker: fc.constantFrom(null, null, 'Stuck'),
  runsAttempt: fc.constant(false),
  runOfId: fc.constant(null),
  schedule: fc.constant(null),
  proof: fc.constantFrom(
    { failed: 0, checking: null, runningCheckId: null },
    { failed: 1, checking: null, runningCheckId: null },
    { failed: 0, checking: 'tree', runningCheckId: 'check' },
  ),
  sessions: fc.array(
    fc.record({
      id: fc.constantFrom('first', 'second'),
      state: fc.constantFrom('starting', 'running', 'waiting_for_input'),
      asking: fc.boolean(),
    }),
    { maxLength: 2 },
  ),
});

test('a state that is published again is no news, and each ending follows work of its own', () => {
  fc.assert(
    fc.property(fc.array(anyTask, { size: 'medium' }), (states) => {
      let progress = noProgress;
      let hasWorked = false;
      for (const task of states) {
        const step = followWork(progress, task);
        progress = step.progress;
        expect(followWork(progress, task)).toEqual({ progress, reason: null });
        hasWorked ||= task.sessions.some(({ state }) => state === 'running') || task.proof.runningCheckId !== null;
        if (!['finished', 'failed', 'blocked', 'failed_check'].includes(step.reason)) continue;
        expect([hasWorked, isBusy(task)]).toEqual([true, false]);
        hasWorked = false;
      }
    }),
  );
});
