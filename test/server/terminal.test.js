import { expect } from 'vitest';
import { processTable } from '@/host/process/process-table';
import { failureOf } from '../support/clients.js';
import { test as base, releaseRuntimes } from '../support/kept-workspace.js';

const test = base.extend({
  async attach({ cold, server, scratch }, use) {
    await use((terminalId) => {
      const { api, sockets, close } = server.socket(scratch);
      const viewer = { sockets, close, screen: '', hasExited: false };
      const onData = ({ data }) => {
        if (data.type === 'exit') viewer.hasExited = true;
        else viewer.screen = (data.reset ? '' : viewer.screen) + data.text;
      };
      api.terminal.follow.subscribe({ ...cold.address, terminalId }, { onData });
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

test('terminals are added, named and closed for everyone, and each has its own shell', { tags: 'slow' }, async ({
  attach,
  type,
  cold,
  server,
  scratch,
}) => {
  const call = (command, fields) => server.api.terminal[command].mutate({ ...cold.address, ...fields });
  let tabs = [];
  const onData = ({ data }) => (tabs = data.terminals);
  server.socket(scratch).api.terminal.followTabs.subscribe(cold.address, { onData });
  const names = () => tabs.map(({ name, number }) => name ?? number);

  const [{ id: terminalId }] = await Promise.all([1, 2].map(() => call('add', { requestKey: 'once' })));
  await expect.poll(names).toEqual([1, 2]);
  await call('rename', { terminalId, name: ' Tests ' });
  await expect.poll(names).toEqual([1, 'Tests']);
  expect((await failureOf(call('rename', { terminalId, name: ' ' }))).message).toContain('must not be empty');

  const [first, second] = [attach(), attach(terminalId)];
  await call('type', { terminalId, data: `export OWN=second; sh -c 'echo "job $$."; exec sleep 600'\n` });
  await expect.poll(() => second.screen).toMatch(/job \d+\./);
  await type('echo "own=$OWN."\n');
  await expect.poll(() => first.screen).toContain('own=.');

  await Promise.all([call('close', { terminalId }), call('close', { terminalId })]);
  expect(await processTable.inspect(Number(second.screen.match(/job (\d+)\./)[1]))).toBe(null);
  await expect.poll(() => [names(), first.hasExited, second.hasExited]).toEqual([[1], false, true]);
  expect((await failureOf(call('type', { terminalId, data: 'ls\n' }))).message).toBe('That terminal was closed.');

  // A new one takes the place of the last.
  const [last] = tabs;
  await call('close', { terminalId: last.id });
  await expect.poll(() => tabs.map(({ id }) => id === last.id)).toEqual([false]);
  await Promise.all(Array.from({ length: 9 }, () => call('add')));
  expect((await failureOf(call('add'))).message).toContain('At most 10 terminals');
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
