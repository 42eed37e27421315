import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { randomFor } from './random.js';

const REFUSALS = ['validation', 'not_found', 'conflict', 'precondition'];
export const acts = ['send', 'send', 'send', 'move', 'move', 'restore', 'archive', 'check', 'run', 'attempt'];
const ACTS_PER_TASK = 12;

/** Works on tasks at random, and notes what the server acknowledged. One request at a time, repeated until answered. */
export class Person {
  tasks = [];
  runs = [];
  attempts = [];
  marks = 0;
  /** By action. */
  acknowledged = {};

  constructor(world, name) {
    Object.assign(this, { world, name, random: randomFor(`${name} in ${world.name}`), api: world.remote });
  }

  async work(signal) {
    while (!signal.aborted) {
      const task = await this.create();
      for (let count = 0; count < ACTS_PER_TASK && !signal.aborted; count++) {
        await pause(this.random.below(500));
        const drawn = this.random.pick(this.world.acts);
        const cue = this.world.cues.shift();
        cue?.begun();
        await this.act(cue?.act ?? drawn, task);
      }
      if (!signal.aborted) await this.world.deliver(this, task);
    }
  }

  act(name, task) {
    const feature = this.world.features.find(({ acts }) => name in acts);
    return feature ? feature.acts[name](this, task) : this[name](task);
  }

  mark = () => `${this.name}-${++this.marks}`;

  /** The result, or null for a refusal. */
  async ask(action, procedure, input, keyed = { requestKey: this.mark() }) {
    const note = (did, details) => this.world.scratch.note(this.name, did, { action, ...keyed, ...details });
    note('ask', { input });
    while (!this.world.isOver) {
      try {
        const result = await procedure.mutate({ ...input, ...keyed });
        note('hear yes');
        this.acknowledged[action] = (this.acknowledged[action] ?? 0) + 1;
        return result;
      } catch (error) {
        if (error.data) note('hear no', { error: error.message });
        if (['validation', 'internal'].includes(error.data?.appCode))
          this.world.unexplained.push(`${action}: ${error.message}`);
        if (REFUSALS.includes(error.data?.appCode))
          return this.world.refusals.push(`${action}: ${error.message}`) && null;
        await pause(100);
      }
    }
    throw new Error('The test has ended.');
  }

  async create() {
    const { repository: path, workflow } = this.world;
    const mark = this.mark();
    const input = {
      title: mark,
      prompt: `<<${mark}>>`,
      agentId: 'agent',
      repositories: [{ path }],
      checks: [this.world.check],
    };
    const created = await this.ask('create', this.api.tasks.create, { ...input, workflow });
    if (!created) return this.create();
    this.tasks.push({ ref: { taskId: created.id }, title: mark, sent: [], moves: [], commits: [] });
    return this.tasks.at(-1);
  }

  async send(task) {
    const mark = this.mark();
    const sent = await this.ask('send', this.api.chat.send, { ...task.ref, text: `<<${mark}>>` });
    if (!sent) return this.ask('restart', this.api.chat.restart, task.ref);
    task.sent.push(mark);
    this.world.viewer.watch(sent.taskId, sent.sessionId);
  }

  async move(task) {
    const step = task.moves.at(-1) === 'Left' ? 'Right' : 'Left';
    if (await this.ask('move', this.api.tasks.move, { ...task.ref, step })) task.moves.push(step);
  }

  restore = (task) => this.ask('restore', this.api.workspace.restore, task.ref, {});

  async check(task) {
    if (await this.ask('check', this.api.proof.run, task.ref)) task.isCheckOwed = true;
  }

  async commit(task) {
    const message = this.mark();
    const results = await this.ask('commit', this.api.workspace.commit, { ...task.ref, message });
    if (results?.[0].outcome === 'committed') task.commits.push(message);
  }

  async archive(task) {
    // Archiving calls off the checks that are due.
    task.isCheckOwed = false;
    await this.ask('archive', this.api.tasks.archive, task.ref);
    while (!(await this.ask('unarchive', this.api.tasks.unarchive, task.ref))) await pause(100);
  }

  async complete(task) {
    // A message that goes out withdraws a move that waits for the checks.
    const isLastWord = (await this.api.chat.transcript.query(task.ref).catch(() => null))?.queue.length === 0;
    task.wasCompleted = (await this.ask('complete', this.api.tasks.move, { ...task.ref, step: 'Done' })) && isLastWord;
  }

  async run() {
    const node = (id, dependsOn) => ({
      id,
      dependsOn,
      prompt: `<<node-${this.mark()}>>`,
      executorId: 'agent',
      checks: [this.world.check],
    });
    const plan = { name: this.mark(), prompt: 'The goal', schedule: { type: 'now' }, workspace: this.world.repository };
    const made = await this.ask('run', this.api.schedules.create, {
      ...plan,
      nodes: [node('a', []), node('b', ['a'])],
    });
    if (made) this.runs.push(made.id);
  }

  async attempt() {
    const mark = this.mark();
    const root = this.world.scratch.folder(mark);
    await this.ask('register', this.api.control.registerWorkspace, { root, workspaceId: mark }, {});
    const planned = await this.ask('plan', this.api.control.plan, {
      objective: mark,
      agentId: 'counter',
      workspaceId: mark,
    });
    if (planned && (await this.ask('attempt', this.api.control.launch, { id: planned.id })))
      this.attempts.push({ id: planned.id, counter: join(root, 'launches') });
  }
}
