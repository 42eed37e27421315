import { expect } from 'vitest';
import { test } from '../support/harness.js';
import { cliOf } from '../support/program.js';
import { TestRunner } from '../support/runners.js';

test('the CLI manages a runner by its name, and names it on a task', { tags: 'slow', timeout: 120_000 }, async ({
  server,
  scratch,
  agent,
}) => {
  const cli = cliOf(server, scratch);
  const runner = await TestRunner.add(server, scratch, { name: 'Builder', labels: ['old'], maxAgents: 3 });
  const edited = await cli.json('runners', 'edit', 'builder', '--label', 'GPU', '--label', 'linux');
  expect(edited).toEqual({ id: runner.id, name: 'Builder', labels: ['gpu', 'linux'], isDraining: false });

  const fields = ['--repo', scratch.repository(), '--agent', agent.id, '--title', 'Train', '--prompt', 'Go'];
  const { id } = await cli.json('task', 'create', ...fields, '--runner-label', 'gpu');
  const turn = await agent.nextTurn();
  expect(turn.peer.cwd).toContain(runner.folder);
  await cli.json('runners', 'drain', runner.id);
  expect(await cli.text('runners', 'list')).toMatch(
    /Builder +connected, draining +gpu,linux +1 of 3 +0 of \d+ +1 +now/,
  );
  turn.end();
  expect(await cli.text('task', 'wait', id)).toMatch(/runs on +the runner Builder/);
  expect(await cli.text('workspace', 'restore', id)).toContain('ready, on the runner Builder');

  expect((await cli.json('runners', 'edit', 'Builder', '--no-labels')).labels).toEqual([]);
  expect((await cli.json('runners', 'edit', 'Builder')).error.message).toBe('Give --name, --label or --no-labels.');
  expect(await cli.text('runners', 'revoke', 'Builder')).toContain('Work has stopped in 1 workspace.');
  expect((await cli.json('runners', 'resume', 'Builder')).error.code).toBe('not_found');
});

test('the options of repo say where it runs, and keep what they do not name', {
  tags: 'slow',
  timeout: 120_000,
}, async ({ server, scratch }) => {
  const path = scratch.repository();
  const repo = (...options) => cliOf(server, scratch).json('repo', path, ...options);
  expect((await repo('--cpus', '2')).error.message).toBe('Name the container’s image, with --image.');
  await repo('--image', 'shop:1', '--cpus', '2', '--memory-mb', '512');
  const container = { kind: 'container', image: 'shop:1', cpus: null, memoryMegabytes: 512 };
  expect((await repo('--cpus', '0')).runsOn).toEqual(container);
  expect((await repo('--setup', 'true')).runsOn).toEqual(container);
  expect((await repo('--runs-on', 'server', '--runner-label', 'gpu')).error.message).toContain('Name one place');
  expect((await repo('--runner-label', 'gpu')).runsOn).toEqual({ kind: 'runner', label: 'gpu' });
  expect((await repo('--runs-on', 'server')).runsOn).toEqual({ kind: 'server' });
});
