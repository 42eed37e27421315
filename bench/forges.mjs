// What polls cost a forge while nothing changes, against the GitHub stand-in.
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { basename } from 'node:path';
import { TestForge } from '../test/forges/support/forge.js';
import { addFakeAgent } from '../test/support/fake-agent.js';
import { writeFiles } from '../test/support/scratch.js';
import { range } from './measure.mjs';
import { startServerWithClock } from './server-with-clock.mjs';

const SIZES = process.env.PULLS?.split(',').map(Number) ?? [1, 20, 200];
const MINUTE_MS = 60_000;
const HOURLY_LIMIT = 5000;
const HOURLY_TARGET = HOURLY_LIMIT / 10;
const TASKS_AT_ONCE = 4;

const sum = (counts, field) => counts.reduce((total, count) => total + count[field], 0);

/** Tasks whose agent has written a file, and is done. */
async function workedTasks(server, agent, path, count) {
  agent.handlers['session/prompt'] = (_params, peer) => {
    writeFiles(peer.cwd, { 'work.txt': `${peer.cwd}\n` });
    return { stopReason: 'end_turn' };
  };
  const tasks = [];
  const waiting = range(count);
  async function work() {
    while (waiting.length > 0) {
      const fields = { title: `Task ${waiting.shift()}`, prompt: 'Go', agentId: agent.id, repositories: [{ path }] };
      const { id: taskId } = await server.api.tasks.create.mutate(fields);
      await server.api.tasks.wait.query({ taskId });
      tasks.push({ taskId });
    }
  }
  await Promise.all(range(TASKS_AT_ONCE).map(work));
  return tasks;
}

/** Counts what the server asks of the forge, and the git processes that it starts, while `work` runs. */
async function countDuring(forge, work) {
  const children = [];
  const noteChild = ({ process: child }) => children.push(child);
  let gitRequests = 0;
  function countAndPass() {
    gitRequests++;
    return false;
  }
  const counting = forge.intercept(countAndPass, 'hold', { git: true });
  forge.requests.length = 0;
  subscribe('child_process', noteChild);
  await work();
  unsubscribe('child_process', noteChild);
  counting.release();

  const failed = forge.requests.find(({ status }) => status >= 400);
  if (failed) throw new Error(`${failed.path} was answered with ${failed.status}.`);
  // A fetch is started through a shell. The stand-in's own git is a child of this process too.
  const isServersGit = ({ spawnargs }) =>
    spawnargs.some((argument) => basename(argument) === 'git') && !spawnargs.includes('http-backend');
  return {
    requests: forge.requests.length,
    notModified: forge.requests.filter(({ status }) => status === 304).length,
    gitRequests,
    gitProcesses: children.filter(isServersGit).length,
  };
}

/** Opens so many pull requests between two polls, and returns the counts of each minute of the hours after. */
async function follow(scratch, size) {
  const server = await startServerWithClock(scratch);
  const { api, clock, services } = server;
  const forge = await TestForge.start(scratch, 'github');
  Object.assign(forge.driver.model, { clock, maxPageSize: 100 });
  await forge.addTo(api);
  const hosted = await forge.createRepository();
  const path = await hosted.clone(scratch);
  const { id: repositoryId } = await api.project.saveRepository.mutate({ path });
  const agent = await addFakeAgent(server, scratch);
  const tasks = await workedTasks(server, agent, path, size);
  await api.intake.setLabel.mutate({ repositoryId, rule: { label: 'agent', agentId: agent.id } });

  const workers = [services.forgePoller, services.fetcher, services.branches, services.intake, services.pullRequests];
  async function settle() {
    // Each can hand work to one before it.
    for (const worker of [...workers, ...workers]) await worker.drain();
  }

  // From here on, a timer fires only when the clock is moved.
  const thaw = clock.freeze();
  await settle();
  for (const task of tasks) await api.pullRequests.open.mutate(task);
  await settle();

  async function passHour() {
    const minutes = [];
    for (const _ of range(60)) {
      const minute = await countDuring(forge, () => {
        clock.jump(MINUTE_MS);
        return settle();
      });
      if (minute.requests === 0) throw new Error('A minute passed without a poll.');
      minutes.push(minute);
    }
    return minutes;
  }

  const first = await passHour();
  const second = await passHour();
  for (const { commit } of await hosted.pulls())
    await hosted.setStatus(commit, { name: 'test', state: 'success', log: '' });
  const afterCi = await passHour();

  let resultsSeen = 0;
  for (const task of tasks) {
    const { pullRequest } = (await api.tasks.get.query(task)).delivery[0];
    if (pullRequest?.state !== 'open' || pullRequest.status === null || pullRequest.problem)
      throw new Error(`A task did not follow its pull request: ${JSON.stringify(pullRequest)}`);
    if (pullRequest.ci === 'passed') resultsSeen++;
  }
  thaw();
  await server.close();
  return { size, first, second, afterCi, resultsSeen };
}

function hourRow(work, minutes, { hasTarget = true } = {}) {
  const requests = sum(minutes, 'requests');
  const git = `git: ${sum(minutes, 'gitRequests')} requests, ${sum(minutes, 'gitProcesses')} processes`;
  const ours = `${requests} requests, ${sum(minutes, 'notModified')} of them 304; ${git}`;
  const target = hasTarget ? `0.1${requests > HOURLY_TARGET ? ', not met' : ''}` : 'none';
  return `| ${work} | ${ours} | GitHub's limit, ${HOURLY_LIMIT} | ${(requests / HOURLY_LIMIT).toFixed(2)} | ${target} |`;
}

function pollRow({ size, second }) {
  const counts = second.map(({ requests }) => requests);
  const span = `${Math.min(...counts)} to ${Math.max(...counts)} requests`;
  return `| One poll in the second hour, ${size} open | ${span} | | | does not grow |`;
}

export default async function measure(scratch) {
  const runs = [];
  for (const size of SIZES) runs.push(await follow(scratch, size));
  return [
    ...runs.map(pollRow),
    ...runs.map(({ size, first }) => hourRow(`The first hour, ${size} open`, first)),
    ...runs.map(({ size, second }) => hourRow(`The second hour, ${size} open`, second)),
    ...runs.map(({ size, afterCi, resultsSeen }) =>
      hourRow(`The hour after CI passed on all ${size} (${resultsSeen} seen)`, afterCi, { hasTarget: false }),
    ),
  ];
}
