// A bystander's task list while many tasks start at once, each with a set-up, an agent and a check. TASKS sets how many.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { quote } from 'shlex';
import { Program } from '../test/support/program.js';
import { watchAsBystander } from './bystander.mjs';
import { figure, range, row } from './measure.mjs';

const TASKS = Number(process.env.TASKS ?? 40);
/** The page is full from the start, so that the list is as long before the tasks start as after. */
const LISTED_TASKS = 20;
const node = quote(process.execPath);
const USE_A_CORE = `${node} -e "while (process.cpuUsage().user < 1e6) crypto.randomBytes(1e5).sort()"`;

/** A shell line that notes its own start and end, so that the count does not rest on what the server says. */
const noted = (file, kind, line) =>
  `trap "echo -1 ${kind} >> ${quote(file)}" EXIT; trap exit TERM; echo 1 ${kind} >> ${quote(file)}; ${line}`;

function peakOf(file, ...kinds) {
  let running = 0;
  let peak = 0;
  for (const line of readFileSync(file, 'utf8').split('\n')) {
    const [change, kind] = line.split(' ');
    if (kinds.includes(kind)) running += Number(change);
    peak = Math.max(peak, running);
  }
  return peak;
}

export default async function measure(scratch) {
  const program = await (await Program.create(scratch)).serve();
  const { api } = program;
  const file = join(scratch.folder(), 'starts-and-ends');
  const path = scratch.repository();
  const agentLine = `echo work > work.txt; ${node} ${quote(resolve('bench/instant-agent.mjs'))}`;
  await api.agents.save.mutate({ id: 'instant', argv: ['sh', '-c', noted(file, 'agent', agentLine)] });
  await api.project.saveRepository.mutate({ path, setupCommand: noted(file, 'setup', USE_A_CORE) });
  const { token } = await api.personalTokens.create.mutate({ name: 'bystander' });
  const checks = [{ kind: 'command', argv: ['sh', '-c', noted(file, 'check', USE_A_CORE)] }];
  const fields = { title: 'Bench', prompt: 'Go', agentId: 'instant', repositories: [{ path }], checks };
  for (const _ of range(LISTED_TASKS)) await api.tasks.create.mutate({ ...fields, step: 'Backlog' });

  async function startAll() {
    const started = [];
    for (const _ of range(TASKS)) started.push(await api.tasks.create.mutate(fields));
    for (const { id: taskId } of started) {
      let task;
      do task = await api.tasks.wait.query({ taskId });
      while (task.proof.checking || task.execution === 'queued' || task.execution === 'running');
      assert.equal(task.proof.passed, 1, `The check of ${taskId} did not pass.`);
    }
  }

  const watch = (load) => watchAsBystander(program, token, load, { limit: LISTED_TASKS });
  // The first watch only lets the server's code get warm.
  await watch(() => {});
  const idle = await watch(() => {});
  const loaded = await watch(startAll);

  const { agents, jobs } = await api.capacity.status.query();
  const peaks = [
    ['Most agents at once', peakOf(file, 'agent'), agents.slots],
    ['Most set-ups at once', peakOf(file, 'setup'), jobs.slots],
    ['Most checks at once', peakOf(file, 'check'), jobs.slots],
    ['Most set-ups and checks at once', peakOf(file, 'setup', 'check'), jobs.slots],
  ];
  for (const [name, peak, slots] of peaks) assert(peak > 0 && peak <= slots, `${name}: ${peak}, with ${slots} slots.`);
  const work = `Task list while ${TASKS} tasks start (longest wait ${figure(loaded.longest)})`;
  return [
    row(work, loaded.mean, ['idle', idle.mean], 3),
    ...peaks.map(([name, peak, slots]) => row(name, peak, ['slots', slots], 1, '')),
  ];
}
