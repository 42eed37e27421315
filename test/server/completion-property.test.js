// @module-tag postgres
import fc from 'fast-check';
import { expect } from 'vitest';
import { failureOf } from '../support/clients.js';
import { TaskHandle, test } from '../support/harness.js';
import { addWorkflow, completes, on, reshape } from '../support/workflow.js';

const NAMES = ['Work', 'Review', 'Done'];
const which = fc.nat(1);
const name = fc.constantFrom(...NAMES);

const change = fc.oneof(
  { weight: 5, arbitrary: fc.record({ type: fc.constant('move'), which, step: name }) },
  { weight: 1, arbitrary: fc.record({ type: fc.constant('moveBoth'), step: name }) },
  { weight: 1, arbitrary: fc.record({ type: fc.constantFrom('cancel', 'reopen'), which }) },
  { weight: 2, arbitrary: fc.record({ type: fc.constant('replay'), index: fc.nat() }) },
  {
    weight: 2,
    arbitrary: fc.record({
      type: fc.constant('edit'),
      order: fc.shuffledSubarray(NAMES, { minLength: NAMES.length }),
      flagged: name,
      completeTaskOnEnter: fc.boolean(),
    }),
  },
);

/** The rule, written again as plainly as it can be. */
class Model {
  order = NAMES;
  flags = { Work: false, Review: false, Done: true };
  tasks = [0, 1].map(() => ({ step: 'Work', state: 'open', completions: 0 }));
  parentMoves = 0;
  dependantStarted = false;

  move(task, step) {
    const isCompleting = step === this.order.at(-1) && this.flags[step];
    if (task.state === 'open' && isCompleting) task.completions++;
    if (task.state === 'open' || (task.state === 'completed' && step !== task.step)) {
      this.set(task, isCompleting ? 'completed' : 'open');
    }
    task.step = step;
  }

  set(task, state) {
    const hadOpen = this.tasks.some((other) => other.state === 'open');
    task.state = state;
    if (hadOpen && this.tasks.every((other) => other.state !== 'open')) this.parentMoves++;
    this.dependantStarted ||= this.tasks.every((other) => other.state === 'completed');
  }
}

test('over random edits, moves and repeats, tasks complete only by the rule, and each effect happens once', {
  tags: 'slow',
}, async ({ server, scratch }) => {
  const { tasks: api } = server.api;
  const repositories = [{ path: scratch.repository() }];
  const add = (fields) => TaskHandle.create(server, scratch, 'demo', { repositories: [], ...fields });
  const toggles = await addWorkflow(server, {
    Tick: { events: on('on_children_completed', 'move_to_next') },
    Tock: { events: on('on_children_completed', 'move_to_previous') },
  });
  const gated = await addWorkflow(server, { Gate: { events: on('on_enter', 'move_to_next') }, Started: {} });

  const property = fc.asyncProperty(fc.array(change, { minLength: 8, maxLength: 16 }), async (changes) => {
    const workflow = await addWorkflow(server, { Work: {}, Review: {}, Done: completes });
    const parent = await add({ workflow: toggles.id, repositories });
    const children = [
      await add({ workflow: workflow.id, parentId: parent.id }),
      await add({ workflow: workflow.id, parentId: parent.id }),
    ];
    const dependant = await add({ workflow: gated.id, after: children.map(({ id }) => id) });
    const model = new Model();
    const sent = [];
    const deliverTwice = (procedure, input) => {
      const requestKey = `key-${sent.length}`;
      const send = () => failureOf(api[procedure].mutate({ ...input, requestKey }));
      return Promise.all([send(), send()]).then(([failure]) => sent.push(failure ? () => {} : send));
    };

    for (const { type, which, step, ...rest } of changes) {
      const [task, ref] = [model.tasks[which], children[which]?.ref];
      if (type === 'move') {
        await deliverTwice('move', { ...ref, step });
        model.move(task, step);
      } else if (type === 'moveBoth') {
        await deliverTwice('moveMany', { taskIds: children.map(({ id }) => id), step });
        for (const each of model.tasks) model.move(each, step);
      } else if (type === 'replay') {
        await sent[rest.index % sent.length]?.();
      } else if (type === 'edit') {
        const { order, flagged, completeTaskOnEnter } = rest;
        await reshape(
          server,
          workflow,
          Object.fromEntries(order.map((each) => [each, each === flagged ? { completeTaskOnEnter } : {}])),
        );
        Object.assign(model, { order }).flags[flagged] = completeTaskOnEnter;
      } else {
        await deliverTwice(type, ref);
        const [from, to] = type === 'cancel' ? ['open', 'cancelled'] : ['cancelled', 'open'];
        if (task.state === from) model.set(task, to);
      }
    }

    for (const [index, child] of children.entries()) {
      const { step, state } = await child.get();
      const completions = (await child.details()).history.filter(({ signOff }) => signOff).length;
      expect({ step, state: state.replace(/todo|in_progress/, 'open'), completions }).toEqual(model.tasks[index]);
    }
    expect(await parent.steps()).toHaveLength(1 + model.parentMoves);
    expect((await dependant.steps()).filter((step) => step === 'Started')).toHaveLength(Number(model.dependantStarted));
  });
  await fc.assert(property, { seed: Number(process.env.SEED ?? 1), numRuns: 15 });
  expect(server.loggedErrors).toEqual([]);
});
