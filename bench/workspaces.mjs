// Workspace operations through the built server, beside plain git in the same run.
import { execFileSync } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { bearer, socketClient } from '../test/support/clients.js';
import { FakeAgent } from '../test/support/fake-agent.js';
import { Program } from '../test/support/program.js';
import { git } from '../test/support/scratch.js';
import { median, row } from './measure.mjs';

const FILES = 20_000;
const ROUNDS = 9;
const WARM_UP_ROUNDS = 2;

const samples = {};
const typical = (name) => median(samples[name].slice(WARM_UP_ROUNDS));

async function time(name, work) {
  const start = performance.now();
  const result = await work();
  samples[name] = [...(samples[name] ?? []), performance.now() - start];
  return result;
}

/** Lets the disk settle, and lets git trust file dates, so that neither side pays for the other's writes. */
async function settle(checkout) {
  execFileSync('sync');
  await pause(1100);
  if (checkout) git(checkout, 'status');
}

export default async function measure(scratch) {
  const source = (n) => [`src/${n % 40}/${n % 1000}/file-${n}.ts`, `export const value${n} = ${n};\n`.repeat(30)];
  const repository = scratch.repository(Object.fromEntries(Array.from({ length: FILES }, (_, n) => source(n))));
  git(repository, 'gc', '--quiet');
  const agent = await FakeAgent.start(scratch);
  const program = await (await Program.create(scratch)).serve();
  const { api } = program;
  await api.agents.save.mutate({ id: 'fake', argv: agent.argv });

  let onEvent = () => {};
  const event = (matches) =>
    new Promise((resolve) => {
      onEvent = (heard) => matches(heard) && resolve(heard);
    });
  const socket = socketClient(program.url, bearer(program.token));
  scratch.cleanups.push(socket.close);
  socket.api.project.follow.subscribe({}, { onData: ({ data }) => data.event && onEvent(data.event) });

  const kept = [];
  for (let round = 0; round < WARM_UP_ROUNDS + ROUNDS; round++) {
    await settle();
    await time('worktree', () => git(repository, 'worktree', 'add', '--quiet', join(scratch.root, `plain-${round}`)));
    await settle();
    const [{ id: taskId }, { workspace }] = await time('create', () =>
      Promise.all([
        api.tasks.create.mutate({
          title: 'Bench',
          prompt: 'Go',
          agentId: 'fake',
          repositories: [{ path: repository }],
        }),
        event((heard) => heard.workspace?.status === 'ready'),
      ]),
    );
    const [checkout] = workspace.paths;
    const turn = await agent.nextTurn();
    await settle(checkout);
    appendFileSync(join(checkout, source(7)[0]), `// edit ${round}\n`);
    await time('status', () => git(checkout, 'status'));
    await time('snapshot', () => turn.end() ?? event((heard) => heard.task?.step === 'Review'));
    kept.push({ taskId, checkout });
  }

  await program.kill('SIGTERM');
  await program.serve();
  for (const { taskId, checkout } of kept) {
    await settle(checkout);
    await time('status again', () => git(checkout, 'status'));
    const [{ total }] = await time('restore', () =>
      program.api.workspace.restore.mutate({ taskId }).then(() => program.api.workspace.changes.query({ taskId })),
    );
    if (total !== 1) throw new Error(`Expected one changed file, and got ${total}.`);
  }

  return [
    row('Create a workspace', typical('create'), ['`git worktree add`', typical('worktree')], 1.3),
    row('Restore', typical('restore'), ['`git status`', typical('status again')], 3),
    row('Snapshot after one edit', typical('snapshot'), ['`git status`', typical('status')], 2.5),
  ];
}
