import { cpSync, existsSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { expect, vi } from 'vitest';
import { processTable } from '@/host/process/process-table';
import { readSample, releases, samplePath } from '../releases/support/samples.js';
import { apiClient, bearer, failureOf, socketClient } from '../support/clients.js';
import { addFakeAgent } from '../support/fake-agent.js';
import { TaskHandle, test } from '../support/harness.js';
import { Program } from '../support/program.js';
import { templates } from '../support/quick-start.js';
import { owner, PICTURE, post, summarise } from '../support/sample-data.js';
import { writeFiles } from '../support/scratch.js';

// Each of these opens a database many times.
vi.setConfig({ testTimeout: 300_000 });

const sample = samplePath(releases[0], 'database.backup');

const withEmptyDatabase = (scratch, storage) => Program.create(scratch, {}, { template: templates.empty, ...storage });

const error = (code, cause) => ({ error: { code, message: expect.stringContaining(cause) } });
const linesOf = (file) => gunzipSync(readFileSync(file)).toString().trimEnd().split('\n');
const contentOf = (file) => linesOf(file).slice(1).sort();
const packed = (lines) => gzipSync(`${lines.join('\n')}\n`);
const addTask = ({ api }, title) => api.tasks.create.mutate({ title, prompt: 'Go', agentId: 'demo', step: 'Backlog' });
const titlesOn = async (program) => (await summarise(program)).map(({ title }) => title).sort();

async function dump(program, scratch) {
  const { file } = await program.json('backup', join(scratch.folder(), 'dump'));
  return contentOf(file);
}

/** This build with one more migration, installed in a folder of its own. Returns its program. */
function laterRelease(scratch, statements) {
  const root = scratch.folder();
  for (const name of ['package.json', 'drizzle', 'dist']) cpSync(name, join(root, name), { recursive: true });
  symlinkSync(resolve('node_modules'), join(root, 'node_modules'));
  const journal = JSON.parse(readFileSync('drizzle/meta/_journal.json', 'utf8'));
  const last = journal.entries.at(-1);
  journal.entries.push({ ...last, idx: last.idx + 1, when: last.when + 1, tag: 'later' });
  const snapshot = (index) => `meta/${String(index).padStart(4, '0')}_snapshot.json`;
  writeFiles(join(root, 'drizzle'), {
    'meta/_journal.json': JSON.stringify(journal),
    [snapshot(last.idx + 1)]: readFileSync(join('drizzle', snapshot(last.idx))),
    'later.sql': statements.join('\n--> statement-breakpoint\n'),
  });
  return join(root, 'dist/taskproof.js');
}

test.for(releases)(
  'the backup of release %s opens, and takes new work',
  { tags: 'postgres' },
  async (release, { scratch }) => {
    const { tasks, pictureId, embeddedFormat } = readSample(release, 'database.json');
    const program = await withEmptyDatabase(scratch);
    expect(await program.json('restore', samplePath(release, 'database.backup'))).toMatchObject({ replaced: null });
    await program.serve();
    expect(await summarise(program)).toEqual(tasks);
    expect((await post(program, '/auth/sign-in', owner)).status).toBe(200);
    const picture = await fetch(`${program.url}/files/${pictureId}`, { headers: bearer(program.token) });
    expect(Buffer.from(await picture.arrayBuffer())).toEqual(PICTURE);

    const agent = await addFakeAgent(program, scratch);
    expect((await program.json('agent', 'list')).items.at(-1).id).toBe(agent.id);
    const task = await TaskHandle.create(program, scratch, agent.id);
    (await agent.nextTurn()).end();
    expect((await task.settled()).step).toBe('Review');
    // A PGlite with another major version of PostgreSQL cannot open that release's data folders.
    if (!program.env.DATABASE_URL)
      expect(readFileSync(join(program.dataDir, 'database/PG_VERSION'), 'utf8').trim()).toBe(embeddedFormat);
  },
);

test('every value survives the way from the embedded database to the one under test, and back', {
  tags: 'postgres',
}, async ({ scratch }) => {
  const embedded = () => withEmptyDatabase(scratch, { postgresUrl: null });
  let file = sample;
  for (const program of [await withEmptyDatabase(scratch), await embedded()]) {
    await program.json('restore', file);
    ({ file } = await program.json('backup', join(scratch.folder(), 'copy')));
  }
  // A column that is newer than the sample comes back with its default.
  const tablesOf = (path) => {
    const tables = {};
    let current;
    for (const line of linesOf(path).slice(1, -1).map(JSON.parse)) {
      if (line.table) {
        current = line;
        continue;
      }
      tables[current.table] ??= [];
      tables[current.table].push(Object.fromEntries(current.columns.map((name, at) => [name, line[at]])));
    }
    return tables;
  };
  const { streams, ...others } = tablesOf(sample);
  expect(tablesOf(file)).toMatchObject({ ...others, streams: streams.map(({ head, ...stream }) => stream) });
});

test('a restore ends what a killed server left, and gives an open page a snapshot', { tags: 'slow' }, async ({
  scratch,
}) => {
  const program = await (await Program.create(scratch)).serve();
  const title = 'Line\u2028and paragraph\u2029separators';
  await addTask(program, title);
  const { file } = await program.json('backup', 'earlier');
  expect(linesOf(file).join()).not.toMatch(/[\u2028\u2029]/);
  const firstFrame = (lastEventId) => {
    const socket = socketClient(program.url, bearer(program.token));
    return new Promise((onData) => socket.api.project.follow.subscribe({ lastEventId }, { onData })).finally(
      socket.close,
    );
  };
  const agent = await addFakeAgent(program, scratch);
  agent.argv = ['sh', '-c', 'trap "" HUP; "$@"; sleep 600', 'agent', ...agent.argv];
  await program.api.agents.save.mutate({ id: agent.id, argv: agent.argv });
  await TaskHandle.create(program, scratch, agent.id);
  const { group } = await processTable.inspect((await agent.nextTurn()).peer.pid);
  const { id: cursor } = await firstFrame();
  await program.kill('SIGKILL');
  expect(await processTable.inspect(group)).not.toBeNull();

  await program.json('restore', file, '--replace');
  expect(await processTable.inspect(group)).toBeNull();
  expect(await titlesOn(await program.serve())).toEqual([title]);
  for (let count = 0; count < Number(cursor); count++) await addTask(program, 'Later');
  expect((await firstFrame(cursor)).data.type).toBe('snapshot');
});

test('a backup amid changes is of one moment, and its copy leaves the running agents alone', {
  tags: ['postgres', 'slow'],
}, async ({ scratch }) => {
  const program = await (await Program.create(scratch)).serve();
  const agent = await addFakeAgent(program, scratch);
  const working = await TaskHandle.create(program, scratch, agent.id, { title: 'Working' });
  const turn = await agent.nextTurn();

  const made = ['Working'];
  let result;
  const backup = program.json('backup', 'live.backup').then((reply) => (result = reply));
  while (!result) made.push((await addTask(program, `Task ${made.length}`)).title) && (await working.get());
  const { file } = await backup;
  expect([file, statSync(file).mode & 0o777]).toEqual([join(scratch.root, 'live.backup'), 0o600]);
  expect(await program.json('restore', file, '--replace')).toEqual(error('conflict', 'Stop it'));
  const { token } = await program.api.personalTokens.create.mutate({ name: 'remote' });
  const remote = apiClient(program.url, bearer(token));
  expect((await failureOf(remote.backup.create.mutate({ file }))).code).toBe('forbidden');

  const copy = await withEmptyDatabase(scratch);
  await copy.json('restore', file);
  await copy.serve();
  const titles = (await copy.api.tasks.list.query({ limit: 200 })).items.map(({ title }) => title);
  expect(titles.sort()).toEqual(made.slice(0, titles.length).sort());
  expect(await copy.api.tasks.get.query(working.ref)).toMatchObject({ execution: 'lost' });
  expect(await processTable.inspect(turn.peer.pid)).not.toBeNull();
});

test('a bad file, or data in the way, is refused and nothing is lost', async ({ scratch }) => {
  const program = await (await Program.create(scratch)).serve();
  await addTask(program, 'Mine');
  await program.kill('SIGTERM');
  const before = await dump(program, scratch);

  const bytes = readFileSync(sample);
  const [header, ...lines] = linesOf(sample);
  const firstProject = lines.findIndex((line) => line.startsWith('{"table":"projects"')) + 1;
  const flipped = Buffer.from(bytes);
  flipped[bytes.length - 6] ^= 1;
  for (const [content, code, cause] of [
    ['My notes', 'validation', 'not a Taskproof backup'],
    ['', 'validation', 'not a Taskproof backup'],
    [packed(['{"format":"other"}']), 'validation', 'not a Taskproof backup'],
    [bytes.subarray(0, bytes.length - 200), 'validation', 'damaged'],
    [flipped, 'validation', 'damaged'],
    [packed([header, ...lines.toSpliced(firstProject, 1)]), 'validation', 'rows are missing'],
    [packed([JSON.stringify({ ...JSON.parse(header), schema: 999 }), ...lines]), 'precondition', 'newer Taskproof'],
    [packed([header, '{"table":"pg_authid","columns":[]}', ...lines]), 'validation', 'the table pg_authid'],
    [
      packed([header, ...lines.with(firstProject, lines[firstProject].replace('project_', 'another_'))]),
      'precondition',
      'foreign key',
    ],
  ]) {
    writeFileSync(join(scratch.root, 'bad'), content);
    expect(await program.json('restore', 'bad', '--replace')).toEqual(error(code, cause));
  }
  expect(await program.json('restore', 'absent')).toEqual(error('not_found', 'absent'));
  expect(await program.json('restore', sample)).toEqual(error('conflict', '--replace'));
  writeFileSync(join(scratch.root, 'notes'), 'My notes');
  expect(await program.json('backup', 'notes')).toEqual(error('conflict', 'not a Taskproof backup'));
  expect(await program.json('backup', 'no/folder')).toEqual(error('unavailable', 'ENOENT'));
  expect(await dump(program, scratch)).toEqual(before);

  const { replaced } = await program.json('restore', sample, '--replace');
  expect(contentOf(replaced)).toEqual(before);
  expect(await titlesOn(await program.serve())).not.toContain('Mine');
});

test('an upgrade is backed up first, and the older release then refuses the database', { tags: 'postgres' }, async ({
  scratch,
}) => {
  const program = await (await Program.create(scratch)).serve();
  await addTask(program, 'Mine');
  await program.kill('SIGTERM');
  const before = await dump(program, scratch);
  const backups = join(program.dataDir, 'backups');
  expect(existsSync(backups)).toBe(false);
  const thisRelease = program.path;
  const rename = `update tasks set title = title || ', upgraded'`;

  program.path = laterRelease(scratch, [rename, 'select 1 / 0']);
  expect(await program.json('serve', '--port', '0')).toEqual(error('unavailable', 'is unchanged'));
  program.path = laterRelease(scratch, [rename]);
  expect(await titlesOn(await program.serve())).toEqual(['Mine, upgraded']);
  await program.kill('SIGTERM');
  const copies = readdirSync(backups).map((name) => join(backups, name));
  expect(copies.map(contentOf)).toEqual([before, before]);

  // The later release takes the older backup, and upgrades it in turn.
  await program.json('restore', copies[0], '--replace');
  expect(await titlesOn(await program.serve())).toEqual(['Mine, upgraded']);
  await program.kill('SIGTERM');

  program.path = thisRelease;
  expect(await program.json('serve', '--port', '0')).toEqual(error('precondition', 'newer Taskproof'));
});
