import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect } from 'vitest';
import { processTable } from '@/host/process/process-table';
import { processes } from '@/server/db/schema/processes';
import { test as base } from '../support/harness.js';

const isAlive = async (pid) => (await processTable.inspect(pid)) !== null;
const firstLine = async (output) => (await once(createInterface({ input: output }), 'line'))[0];

const test = base.extend({
  async projectId({ server: { services } }, use) {
    await use((await services.authenticator.identify({ bearer: services.authenticator.localToken })).projectId);
  },
  async launch({ server, scratch, projectId }, use) {
    await use((...argv) =>
      server.services.host.launch({
        projectId,
        workspace: null,
        argv,
        cwd: scratch.root,
        env: { PATH: process.env.PATH },
      }),
    );
  },
  /** A group like one that a killed server leaves: a leader, a child with the nonce, and one without. */
  async leftover({ scratch }, use) {
    const script = 'sleep 60 & a=$!; env -u TASKPROOF_LAUNCH sh -c "echo $a \\$\\$; exec sleep 60" & wait';
    const leader = spawn('sh', ['-c', script], {
      detached: true,
      env: { PATH: process.env.PATH, TASKPROOF_LAUNCH: 'nonce' },
    });
    const [heir, stranger] = (await firstLine(leader.stdout)).split(' ').map(Number);
    scratch.cleanups.push(async () => {
      for (const pid of [leader.pid, heir, stranger]) if (await isAlive(pid)) process.kill(pid, 'SIGKILL');
    });
    await use({ leader, heir, stranger, fingerprint: await processTable.inspect(leader.pid) });
  },
  async recover({ server: { services }, projectId }, use) {
    await use(async (fingerprint) => {
      await services.db.insert(processes).values({ id: 'leftover', projectId, fingerprint });
      await services.host.recover();
    });
  },
});

test('arguments reach the program as they are', async ({ launch }) => {
  const child = await launch('printf', '[%s]', '$(id); *', '', '"a b"');
  expect(Buffer.concat(await child.stdout.toArray()).toString()).toBe('[$(id); *][]["a b"]');
  expect(await child.exited).toBe(0);
});

test('children do not outlive the program, and its record goes with it', async ({ launch, server }) => {
  const child = await launch('sh', '-c', 'env -i sleep 60 & echo $!; exit 4');
  const pid = Number(await firstLine(child.stdout));
  expect(await child.exited).toBe(4);
  await expect.poll(() => isAlive(pid)).toBe(false);
  expect(await server.services.db.select().from(processes)).toEqual([]);
});

test('a program that ignores SIGTERM is killed, and nobody claims to know its exit code', async ({ launch }) => {
  const child = await launch('sh', '-c', 'trap "" TERM; echo $$; sleep 60');
  const pid = Number(await firstLine(child.stdout));
  await child.end();
  expect([await isAlive(pid), await child.exited]).toEqual([false, null]);
});

test('a child that is saving its state when the ended program exits may finish', async ({ launch }) => {
  const saver = 'trap "read _ <&4; echo saved; exit" TERM; echo $PPID; while :; do sleep 1; done';
  const child = await launch('sh', '-c', 'exec 4<&0; trap "exit 5" TERM; sh -c "$0" & wait', saver);
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const program = Number((await lines.next()).value);
  const ended = child.end();
  await expect.poll(() => isAlive(program)).toBe(false);
  child.stdin.write('\n');
  await ended;
  expect([(await lines.next()).value, await child.exited]).toEqual(['saved', 5]);
});

test('a leftover group whose leader matches is ended whole', async ({ leftover, recover }) => {
  await recover(leftover.fingerprint);
  await expect
    .poll(() => Promise.all([leftover.leader.pid, leftover.heir, leftover.stranger].map(isAlive)))
    .toEqual([false, false, false]);
});

test.for(['startTime', 'directory', 'executable', 'nonce', 'group'])(
  'a leader with another %s is never signalled',
  async (field, { leftover, recover }) => {
    await recover({ ...leftover.fingerprint, [field]: leftover.fingerprint[field] + 1 });
    expect(await Promise.all([leftover.leader.pid, leftover.heir].map(isAlive))).toEqual([true, true]);
  },
);

test('with the leader gone, only survivors that carry the nonce are ended', async ({ leftover, recover }) => {
  leftover.leader.kill('SIGKILL');
  await once(leftover.leader, 'exit');
  await recover(leftover.fingerprint);
  expect(await Promise.all([leftover.heir, leftover.stranger].map(isAlive))).toEqual([false, true]);
});

test('with a terminal’s shell gone, all that was started in it is ended', async ({ leftover, recover }) => {
  leftover.leader.kill('SIGKILL');
  await once(leftover.leader, 'exit');
  await recover({ ...leftover.fingerprint, isTerminal: true });
  expect(await Promise.all([leftover.heir, leftover.stranger].map(isAlive))).toEqual([false, false]);
});

test('a program is still recognised after an upgrade has removed its file', async ({ launch, scratch }) => {
  const program = join(scratch.root, 'sh');
  copyFileSync('/bin/sh', program);
  const child = await launch(program, '-c', 'echo $$; read line');
  const pid = Number(await firstLine(child.stdout));
  const before = await processTable.inspect(pid);
  rmSync(program);
  expect(await processTable.inspect(pid)).toEqual({ ...before, pid });
  await child.end();
});
