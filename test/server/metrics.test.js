import { expect } from 'vitest';
import { bearer } from '../support/clients.js';
import { TestServer } from '../support/harness.js';
import { test as base } from '../support/proof.js';
import { withScratch, writeFiles } from '../support/scratch.js';
import { claimOwner, invite, outsider } from '../support/team.js';

const test = base.extend({
  server: [
    // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's needs from this pattern
    ({}, use) => withScratch(async (scratch) => use(await TestServer.start(scratch, { maxAgents: 1, maxJobs: 3 }))),
    { scope: 'file' },
  ],
});

const tokenOf = async ({ api }) => bearer((await api.personalTokens.create.mutate({ name: 'Prometheus' })).token);

test('an owner’s token gives the figures of its project and of the server, and no other token does', async ({
  server,
  quizTask,
  newTask,
  agent,
}) => {
  const get = (headers) => fetch(`${server.url}/metrics`, { headers });
  /** The value of each series, by its name and labels. */
  async function scrape(headers) {
    const response = await get(headers);
    expect(response.headers.get('content-type')).toMatch(/^text\/plain; version=0\.0\.4/);
    const series = [...(await response.text()).matchAll(/^([^#\n].*) (\S+)$/gm)];
    return Object.fromEntries(series.map(([, name, value]) => [name, Number(value)]));
  }
  const nonZero = (figures) =>
    Object.fromEntries(Object.entries(figures).filter(([name, value]) => name.includes('{project=') && value !== 0));

  const owner = await tokenOf(await claimOwner(server));
  await server.api.project.rename.mutate({ name: 'A "B" \\C' });
  const project = String.raw`project="A \"B\" \\C"`;

  const { task, turn, cwd } = await quizTask({ ships: true });
  writeFiles(cwd, { 'answer.txt': '42\n' });
  turn.end();
  await expect.poll(async () => (await task.get()).state).toBe('completed');
  await task.settled();
  await newTask({ repositories: [] });
  const running = await agent.nextTurn();
  await newTask({ repositories: [] });
  await newTask({ repositories: [] });
  await (await newTask({ repositories: [] })).do('archive');
  await server.api.runners.add.mutate({ name: 'Not started yet' });

  await expect
    .poll(async () => nonZero(await scrape(owner)))
    .toEqual({
      [`taskproof_tasks{${project},state="completed"}`]: 1,
      [`taskproof_tasks{${project},state="in_progress"}`]: 3,
      [`taskproof_task_statuses{${project},status="done"}`]: 1,
      [`taskproof_task_statuses{${project},status="working"}`]: 3,
      [`taskproof_task_verdicts{${project},verdict="verified"}`]: 1,
      [`taskproof_task_verdicts{${project},verdict="working"}`]: 1,
      [`taskproof_task_verdicts{${project},verdict="no_checks"}`]: 2,
      [`taskproof_sessions{${project},state="completed"}`]: 1,
      [`taskproof_sessions{${project},state="running"}`]: 1,
      [`taskproof_sessions{${project},state="starting"}`]: 2,
      [`taskproof_queue{${project},purpose="agent"}`]: 2,
      [`taskproof_runners{${project},status="new"}`]: 1,
    });

  const theirs = await scrape(await tokenOf(await outsider(server, 'Other')));
  expect(nonZero(theirs)).toEqual({});
  expect(theirs).toMatchObject({
    'taskproof_tasks{project="Other",state="completed"}': 0,
    'taskproof_slots{kind="job"}': 3,
    'taskproof_slots_busy{kind="agent"}': 1,
    'taskproof_slots_waiting{kind="agent"}': 2,
  });
  expect(theirs.process_resident_memory_bytes).toBeGreaterThan(theirs.nodejs_heap_size_used_bytes);

  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 300);
  await expect.poll(async () => (await scrape(owner)).nodejs_eventloop_lag_max_seconds).toBeGreaterThan(0.25);

  const session = running.peer.toolServer.headers.find(({ name }) => /^authorization$/i.test(name));
  const refused = [
    await tokenOf(await invite(server, 'Member', 'member')),
    await tokenOf(await invite(server, 'Viewer', 'viewer')),
    { authorization: session.value },
    bearer((await server.api.ciTokens.create.mutate({ name: 'CI' })).token),
  ];
  for (const headers of refused) expect((await get(headers)).status).toBe(403);
  expect((await get({})).status).toBe(401);
});
