import { existsSync } from 'node:fs';
import { execa } from 'execa';
import { test as base, describe, expect } from 'vitest';
import { apiClient, bearer } from '../support/clients.js';
import { JumpingClock } from '../support/clock.js';
import { TaskHandle, TestServer } from '../support/harness.js';
import { contentOf, workspaceOf } from '../support/kept-workspace.js';
import { ScheduleHandle } from '../support/runs.js';
import { owner, PICTURE, post } from '../support/sample-data.js';
import { git } from '../support/scratch.js';
import { occupySamplePlace, readCheckout, readViews } from './support/data-folder.js';
import { readSample, releases, samplePath } from './support/samples.js';

describe.for(releases)('the data folder and repository of release %s', (release) => {
  const stored = readSample(release, 'data-folder.json');

  /** Each test has the files as the release left them, a minute later. Only refs keep git's objects alive. */
  const test = base.extend({
    // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's needs from this pattern
    async server({}, use) {
      const { place, dataDir, leave } = await occupySamplePlace(release);
      try {
        const archive = samplePath(release, 'data-folder.tar.gz');
        await execa('tar', ['--extract', '--no-same-owner', '--file', archive, '--directory', place.root]);
        git(stored.repository, 'reflog', 'expire', '--expire=now', '--all');
        git(stored.repository, 'gc', '--prune=now');
        const clock = new JumpingClock();
        clock.jump(Date.parse(stored.writtenAt) + 60_000 - Date.now());
        const server = await TestServer.start(place, {
          clock,
          storage: { dataDir, postgresUrl: null, template: null },
        });
        await use(server);
        expect(server.loggedErrors).toEqual([]);
      } finally {
        await leave();
      }
    },
  });

  test('show all that they held, let their people in, and go on with a chat and a schedule', async ({ server }) => {
    const { api } = server;
    expect(await readViews(server, stored)).toMatchObject(stored.views);
    const { repository } = await api.proposals.get.query({ path: stored.repository });
    expect(repository.checksIn).toBe('workspace');
    const picture = await fetch(`${server.url}/files/${stored.pictureId}`, { headers: server.headers });
    expect(Buffer.from(await picture.arrayBuffer())).toEqual(PICTURE);
    const [{ nodes }] = stored.views.runs;
    expect(contentOf(nodes[0].resultFile)).toBe(nodes[0].result);

    expect(server.ownerLink).toBeFalsy();
    expect((await post(server, '/auth/sign-in', owner)).status).toBe(200);
    expect((await post(server, '/auth/sign-in', { ...owner, password: 'another password' })).status).toBe(401);
    const whoHolds = (headers) => apiClient(server.url, headers).project.me.query();
    expect(await whoHolds(stored.memberHeaders)).toMatchObject({ name: 'Max', role: 'member' });
    expect(await whoHolds(bearer(stored.token))).toMatchObject({ name: 'Ada', role: 'owner' });

    const { steps } = stored.views.workflows.find(({ name }) => name === 'Our own');
    await api.workflowFiles.import.mutate({ text: stored.workflowFile.replace('Our own', 'Imported') });
    expect((await api.workflows.list.query()).find(({ name }) => name === 'Imported').steps).toMatchObject(
      steps.map(({ name, events, completeTaskOnEnter }) => ({ name, events, completeTaskOnEnter })),
    );

    const completed = new TaskHandle(server, stored.taskId);
    const { sessions } = await completed.get();
    expect(sessions).toMatchObject([{ state: 'completed' }]);
    const before = await completed.log();
    await completed.chat('resume');
    await completed.send('Do you remember?');
    expect(await completed.settled()).toMatchObject({ state: 'completed', sessions: [{ id: sessions[0].id }] });
    expect(await completed.log()).toEqual([
      ...before,
      'user: Do you remember?',
      expect.stringMatching(/This is message 4 of our conversation.*A 10% discount/s),
    ]);

    const schedule = new ScheduleHandle(server, stored.scheduleId);
    const { nextRunAt } = await schedule.get();
    server.clock.jump(Date.parse(nextRunAt) - server.clock.now());
    await expect.poll(schedule.runs).toMatchObject([{ status: 'succeeded' }]);
    expect(Date.parse((await schedule.get()).nextRunAt) - Date.parse(nextRunAt)).toBe(7 * 86_400_000);
  });

  const sandboxChoices = process.platform === 'linux' ? ['off', 'on'] : ['off'];

  test.for(sandboxChoices)(
    'keep an open task’s files and snapshots, and bring back an archived task’s, with the sandbox %s',
    async (choice, { server }) => {
      await server.api.sandbox.save.mutate({ isOn: choice === 'on' });
      const open = await workspaceOf(new TaskHandle(server, stored.open.taskId));
      expect(await open.do('restore')).toMatchObject({ status: 'ready' });
      expect(readCheckout(open.path)).toEqual(stored.open.checkout);
      expect(await open.changed()).toEqual(expect.arrayContaining(['cart.js', 'old.txt', 'open/café.png']));

      const { id: snapshotId } = stored.views.snapshots.find(({ label }) => label === 'After the first draft');
      await open.do('rewind', { snapshotId });
      expect([contentOf(open.path, 'notes.md'), contentOf(open.path, 'cart.js')]).toEqual([
        'first draft\n',
        'original\n',
      ]);
      const [undo] = await open.read('snapshots');
      await open.do('rewind', { snapshotId: undo.id });
      expect(readCheckout(open.path)).toEqual(stored.open.checkout);

      const archived = new TaskHandle(server, stored.archived.taskId);
      await archived.do('unarchive');
      const { paths, sandboxed } = await server.api.workspace.restore.mutate(archived.ref);
      expect([(await open.state()).sandboxed, sandboxed]).toEqual([false, choice === 'on']);
      expect(readCheckout(paths[0])).toEqual(stored.archived.checkout);

      expect(await open.do('merge')).toMatchObject([{ outcome: 'merged' }]);
      expect(contentOf(stored.repository, 'cart.js')).toBe('staged, then edited for open\n');
      await open.task.do('archive');
      expect(existsSync(open.path)).toBe(false);

      const hiddenRefs = () => git(stored.repository, 'for-each-ref', 'refs/taskproof/');
      expect(hiddenRefs()).not.toBe('');
      for (const task of [open.task, archived]) await task.do('delete');
      await expect.poll(hiddenRefs).toBe('');
    },
  );
});
