import { expect } from 'vitest';
import { processTable } from '@/host/process/process-table';
import { test as base, releaseRuntimes } from '../support/kept-workspace.js';

const test = base.extend({
  async attach({ cold, server, scratch }, use) {
    await use(() => {
      const { api, sockets, close } = server.socket(scratch);
      const viewer = { sockets, close, screen: '', hasExited: false };
      const onData = ({ data }) => {
        if (data.type === 'exit') viewer.hasExited = true;
        else viewer.screen = (data.reset ? '' : viewer.screen) + data.text;
      };
      api.terminal.follow.subscribe(cold.address, { onData });
      return viewer;
    });
  },
  type: ({ cold, server }, use) =>
    use((data, size) => server.api.terminal.type.mutate({ ...cold.address, data, size })),
});

test('one real terminal is shared, and a viewer who reconnects or comes late has it all', async ({
  attach,
  type,
  cold,
  agent,
}) => {
  const first = attach();
  await type('test -t 0 && stty size; pwd; echo "db=$DATABASE_URL."\n', { cols: 91, rows: 17 });
  await expect.poll(() => first.screen).toContain(`17 91\r\n${cold.path}\r\ndb=.`);
  first.sockets[0].terminate();
  await type('echo $((6 * 7))\n');
  await expect.poll(() => first.screen).toContain('42\r\n');
  const late = attach();
  await expect.poll(() => late.screen === first.screen).toBe(true);
  expect([agent.processes.length, await cold.task.states()]).toEqual([1, ['completed']]);
});

test('a flood is bounded, and Ctrl-C ends it', async ({ attach, type }) => {
  const viewer = attach();
  await type('yes\n');
  await expect.poll(() => viewer.screen.length).toBeGreaterThan(600_000);
  await type('\x03');
  await type('echo calm$((1 + 1))\n');
  const late = attach();
  await expect.poll(() => late.screen.includes('calm2')).toBe(true);
  expect(late.screen.length).toBeLessThan(600_000);
});

test('a shell that exits stays so until a new one is asked for', async ({ attach, type, cold, server }) => {
  const viewer = attach();
  await type('exit\n');
  await expect.poll(() => viewer.hasExited).toBe(true);
  await server.api.terminal.restart.mutate(cold.address);
  const next = attach();
  await type('echo back$((1 + 1))\n');
  await expect.poll(() => next.screen).toContain('back2');
});

test.for([
  ['an archive', (task) => task.do('archive')],
  ['idle release', releaseRuntimes],
])('%s ends the shell and its job', async ([, end], { attach, type, cold }) => {
  const viewer = attach();
  await type(`sh -c 'echo "pids $PPID $$."; exec sleep 600'\n`);
  await expect.poll(() => viewer.screen).toMatch(/pids \d+ \d+\./);
  const pids = viewer.screen
    .match(/pids (\d+) (\d+)\./)
    .slice(1)
    .map(Number);
  await end(cold.task);
  await expect.poll(() => Promise.all(pids.map(processTable.inspect))).toEqual([null, null]);
});
