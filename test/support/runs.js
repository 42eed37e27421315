import { randomUUID } from 'node:crypto';
import { expect } from 'vitest';
import { addFakeAgent } from './fake-agent.js';
import { test as base } from './harness.js';

/** Nodes from `{ id: [the ids that it depends on] }`. Each node's prompt is its id. */
export const graph = (executorId, shape, fields) =>
  Object.entries(shape).map(([id, dependsOn]) => ({ id, prompt: id, executorId, dependsOn, ...fields }));

export const DIAMOND = { audit: [], fix: ['audit'], document: ['audit'], summarise: ['fix', 'document'] };

export const planOf = (workspace, nodes, fields) => ({
  requestKey: randomUUID(),
  name: 'Nightly',
  prompt: 'The whole goal',
  schedule: { type: 'now' },
  workspace,
  nodes,
  ...fields,
});

/** Its first slot comes with `clock.jump(10_000)`, and one every hour after. */
export const hourly = ({ clock }) => ({
  type: 'interval',
  startAt: new Date(clock.now().getTime() + 10_000).toISOString(),
  seconds: 3600,
});

export async function nextSlot(server, task) {
  server.clock.jump(new Date((await task.get()).nextRunAt) - server.clock.now());
  await server.services.scheduler.drain();
}

/** One scheduled task, as a person would follow it. */
export class ScheduleHandle {
  constructor(host, id) {
    Object.assign(this, { host, id });
  }

  static create = async (host, input) => new ScheduleHandle(host, (await host.api.schedules.create.mutate(input)).id);

  get = () => this.host.api.schedules.get.query({ id: this.id });
  do = (action) => this.host.api.schedules.update.mutate({ id: this.id, action });
  runs = async () => (await this.host.api.runs.list.query({ taskId: this.id, limit: 100 })).items;
  run = async () =>
    this.host.api.runs.get.query({ id: (await this.runs()).findLast(({ workTaskId }) => workTaskId).id });
  nodeStates = async () => (await this.run()).nodes.map(({ status }) => status);

  retry = (id, from) => this.host.api.runs.retry.mutate({ id, from });

  /** Answers the question that its run waits on, and returns that question. */
  async answer(answer) {
    const { id: runId, questions } = await this.reaches('waiting_input');
    const question = questions.at(-1);
    await this.host.api.runs.reply.mutate({ runId, questionId: question.id, requestKey: randomUUID(), answer });
    return question;
  }

  async edit(change) {
    const { id, name, prompt, nodes, schedule, maxNodeTurns, revision: expectedRevision } = await this.get();
    const unchanged = { id, name, prompt, nodes, schedule, maxNodeTurns, expectedRevision };
    return this.host.api.schedules.edit.mutate({ ...unchanged, requestKey: randomUUID(), ...change });
  }

  async reaches(status) {
    await expect.poll(async () => (await this.run()).status).toBe(status);
    return this.run();
  }
}

export const test = base.extend({
  boss: async ({ server, scratch }, use) => use(await addFakeAgent(server, scratch)),

  async schedule({ server, scratch, agent }, use) {
    const made = [];
    await use(async (shape, { node, workspace = scratch.folder(), ...fields } = {}) => {
      made.push(await ScheduleHandle.create(server, planOf(workspace, graph(agent.id, shape, node), fields)));
      return made.at(-1);
    });
    for (const { id: taskId } of made) await server.api.tasks.delete.mutate({ taskId }).catch(() => {});
    await server.services.runtimes.drain();
  },
});
