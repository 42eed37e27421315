import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pickSession } from './session';
import { advance, drivesWorkflow, newLifecycle } from './session-lifecycle';
import { isActive, taskStates } from './task';

const events = [
  'wake',
  'ready',
  'start_failed',
  'turn_started',
  'turn_ended',
  'runtime_gone',
  'stop',
  'end',
  'cancel',
  'fail',
  'task_completed',
];
const lives = fc.array(fc.tuple(fc.constantFrom(...events, 'wake', 'ready'), fc.constantFrom(...taskStates)), {
  maxLength: 60,
  size: 'max',
});

const always = (check) => () =>
  fc.assert(
    fc.property(lives, (life) => {
      let before = advance(newLifecycle, 'wake', 'in_progress');
      for (const [event, taskState] of life) {
        const after = advance(before, event, taskState) ?? before;
        check({ before, after, event, taskState });
        before = after;
      }
    }),
  );

const holdsClaim = (session) => session.hasRuntime || session.state === 'starting';

test(
  'the generation changes exactly when a claim is taken or a live session is let go',
  always(({ before, after, event }) => {
    if (holdsClaim(before) !== holdsClaim(after)) expect(after.generation).toBe(before.generation + 1);
    else if (!['end', 'cancel', 'fail'].includes(event)) expect(after.generation).toBe(before.generation);
  }),
);

test(
  'only a waiting or running session has a runtime, and only a running one is being stopped',
  always(({ after }) => {
    if (after.state !== 'waiting_for_input') expect(after.hasRuntime).toBe(after.state === 'running');
    if (after.stopping) expect(after.state).toBe('running');
  }),
);

test(
  'nothing but a wake opens a closed session',
  always(({ before, after, event }) => {
    if (['completed', 'failed', 'cancelled'].includes(before.state) && event !== 'wake') expect(after).toBe(before);
  }),
);

test(
  'a session becomes a follow-up by being resumed on an active task, and then never drives it',
  always(({ before, after, event, taskState }) => {
    expect(after.followUp).toBe(
      before.followUp || (event === 'wake' && before.state === 'completed' && isActive(taskState)),
    );
    expect(drivesWorkflow({ ...after, id: 'a' }, { state: taskState, primarySessionId: 'a' })).toBe(
      isActive(taskState) && !after.followUp,
    );
  }),
);

test.each([
  [['running', '*waiting_for_input', 'running'], 1],
  [['running', '*completed', 'failed'], 0],
  [['*completed', 'completed'], 0],
  [['completed', 'completed', '*failed'], 1],
  [['*failed', 'cancelled'], 0],
])('a send to a task with %j (* is primary) goes to session %i', (states, index) => {
  const sessions = states.map((state) => ({ state: state.replace('*', ''), primary: state.startsWith('*') }));
  expect(pickSession(sessions)).toBe(sessions[index]);
});
