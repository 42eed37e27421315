import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { expect } from 'vitest';
import { isBusy } from '@/domain/task';
import { markIn, replyTo } from './agent.js';
import { seed } from './random.js';
import { allTasks, chatsOf, finishedTurns } from './tasks.js';
import { Viewer } from './viewer.js';

/** Far longer than anything takes: it only tells stuck from slow. */
export const patiently = { timeout: 120_000, interval: 200 };

export const repeated = (items) => items.filter((item, index) => items.indexOf(item) !== index);

async function completionsOf({ api }, { ref }) {
  const { history } = await api.tasks.details.query(ref);
  return history.filter(({ state }) => state === 'completed').length;
}

async function comesToRest(world) {
  const isMoving = (task) =>
    isBusy(task) ||
    task.workspace.status === 'pending' ||
    task.pendingMove?.reason === 'checks' ||
    task.schedule?.status === 'active';
  await expect.poll(async () => (await allTasks(world)).filter(isMoving), patiently).toEqual([]);
}

async function nothingIsLostOrRepeated(world) {
  const { api, agent, people } = world;
  const tasks = await allTasks(world);
  expect(repeated(tasks.map(({ title }) => title)), 'tasks made twice').toEqual([]);
  expect(repeated(agent.prompts.map(markIn).filter(Boolean)), 'prompts sent twice').toEqual([]);

  for (const { ref, title, sent, moves, wasCompleted } of world.tasks) {
    const task = await api.tasks.get.query(ref);
    const { messages, queue } = await chatsOf(world, task);
    const stored = [...messages.filter(({ body }) => body.kind === 'user'), ...queue].map(({ text }) => markIn(text));
    // A step that is left takes back its prompt, if that has not gone out.
    const isTakenBack = stored[0] !== title && (moves.length > 0 || wasCompleted !== undefined);
    expect(stored, `the messages of ${title}`).toEqual(isTakenBack ? sent : [title, ...sent]);
    const history = (await api.tasks.details.query(ref)).history.toReversed();
    // A move to Done that the gate refuses is an entry too: the same step, blocked.
    const arrivals = history.filter(({ step }, index) => step !== history[index - 1]?.step);
    const byPerson = arrivals.filter(({ by, step }) => by && ['Left', 'Right'].includes(step));
    expect(
      byPerson.map(({ step }) => step),
      `the moves of ${title}`,
    ).toEqual(moves);
    expect(await completionsOf(world, { ref }), `the completions of ${title}`).toBe(task.state === 'completed' ? 1 : 0);
    // A refusal is an answer too. It is lifted when other files are read, as after a lost runner.
    const wasRefused = history.some(({ by, state }) => by && state === 'blocked');
    if (wasCompleted) {
      expect(task.state === 'completed' || task.pendingMove || wasRefused, `the move of ${title} to Done`).toBeTruthy();
    }
  }
  for (const taskId of people.flatMap((person) => person.runs))
    expect((await api.runs.list.query({ taskId })).items).toMatchObject([{ endedAt: expect.any(String) }]);
  for (const { id, counter } of people.flatMap((person) => person.attempts)) {
    const { execution } = await api.control.details.query({ id });
    const launches = existsSync(counter) ? readFileSync(counter, 'utf8').split('\n').length - 1 : 0;
    expect(execution === 'finished' ? [1] : [0, 1], `the launches of ${id}`).toContain(launches);
    expect(execution).not.toBe('running');
  }
}

/** With only the buttons that its page shows, a task gets its files back, takes a message and completes. */
async function hasAWayOut(world, task) {
  const { ref, title } = task;
  const { api } = world;
  const before = await api.tasks.get.query(ref);
  const { messages } = await chatsOf(world, before);
  if (before.sessions.some(({ state }) => state === 'failed')) await api.chat.restart.mutate(ref);
  const mark = `last-${title}`;
  await api.chat.send.mutate({ ...ref, text: `<<${mark}>>` });
  task.hasLastMessage = true;
  const texts = async () => (await chatsOf(world, await api.tasks.get.query(ref))).messages.map(({ text }) => text);
  await expect.poll(texts, patiently).toContain(replyTo(mark));

  const [folder] = (await api.workspace.restore.mutate(ref)).paths;
  const announced = messages.flatMap(({ text }) => text.match(/^Wrote ([\w-]+),/)?.[1] ?? []);
  // What no snapshot held stayed behind on the destroyed runner.
  const written = task.wasRecreated ? finishedTurns(messages) : announced;
  expect(
    written.filter((name) => !existsSync(join(folder, `${name}.txt`))),
    `files lost from ${title}`,
  ).toEqual([]);
  await api.tasks.wait.query(ref);
  await world.finish(task);
  await expect.poll(() => api.tasks.get.query(ref), patiently).toMatchObject({ state: 'completed' });
  await api.chat.end.mutate(ref);
}

async function viewerEqualsAFreshLoad({ viewer, program, headers }) {
  await expect.poll(() => Object.values(viewer.chats).every(Boolean), patiently).toBe(true);
  const fresh = new Viewer(program.url, headers);
  try {
    for (const [id, { session }] of Object.entries(viewer.chats)) fresh.watch(session.taskId, id);
    await expect
      .poll(() => fresh.project.cursor !== null && Object.values(fresh.chats).every(Boolean), patiently)
      .toBe(true);
    await expect.poll(() => expect(viewer.shown(fresh)).toEqual(fresh.shown(fresh)) && true, patiently).toBe(true);
  } finally {
    fresh.close();
  }
}

async function stopsWithoutLeftovers(world) {
  await world.api.chat.resume.mutate(world.tasks[0].ref);
  const commands = () => world.serverProcesses().map(({ command }) => command.trim());
  await expect.poll(commands, patiently).toContain('sleep 3600');
  expect((await world.program.kill('SIGTERM')).exitCode).toBe(0);
  await expect.poll(commands, patiently).toEqual([]);
  for (const feature of world.features) await feature.stop();
  await expect.poll(() => world.processes(), patiently).toEqual([]);
}

/** Lets the people work through the faults, and then holds the server to every promise, without restarting it. */
export async function survives(world, faults) {
  const { finished } = await world.endure(faults);
  for (const feature of world.features) await feature.calm();
  const stuck = pause(patiently.timeout, 'Somebody’s request is never answered.', { ref: false });
  expect(await Promise.race([finished.then(() => null), stuck])).toBeNull();
  for (const feature of world.features) await feature.repair();
  await comesToRest(world);
  for (const feature of world.features) await feature.verify();
  await nothingIsLostOrRepeated(world);
  await viewerEqualsAFreshLoad(world);

  world.scratch.note('the test', 'complete every task');
  await Promise.all(
    world.people.map(async ({ tasks }) => {
      for (const task of tasks) await hasAWayOut(world, task);
    }),
  );
  await comesToRest(world);
  for (const feature of world.features) await feature.verify();
  for (const task of world.tasks) expect(await completionsOf(world, task), `the completions of ${task.title}`).toBe(1);
  expect(repeated(world.agent.prompts.map(markIn).filter(Boolean)), 'prompts sent twice').toEqual([]);
  expect(world.unexplained, 'requests that were malformed, or failed without a cause').toEqual([]);

  await stopsWithoutLeftovers(world);
  report(world);
}

function report({ name, agent, counts, refusals, expectedActs }) {
  console.log(`SEED=${seed} ${name}`, { prompts: agent.turns.length, ...counts }, new Set(refusals));
  expect(Object.keys(counts), 'what was tried').toEqual(expect.arrayContaining(expectedActs));
}

/** Resolves once the people have got some more done, so that a slow machine meets the same faults in as much work. */
export async function afterMoreWork({ people }, requests) {
  const done = () => people.flatMap(({ acknowledged }) => Object.values(acknowledged)).reduce((a, b) => a + b, 0);
  const wanted = done() + requests;
  await expect.poll(done, { ...patiently, interval: 5 }).toBeGreaterThanOrEqual(wanted);
}
