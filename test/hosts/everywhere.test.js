// The same workspace, chat and proof tests in each place where work can run. They reach a workspace only as people do.
import { describe, expect } from 'vitest';
import { uploadAll } from '../support/attachments.js';
import { test as base, IDLE_MS, TestServer } from '../support/harness.js';
import { previewAt } from '../support/previews.js';
import { command, shell } from '../support/proof.js';
import { RunnerProgram } from '../support/runner-program.js';
import { listedRunner } from '../support/runners.js';
import { shellTask } from '../support/sandboxed.js';
import { commitAll, git, writeFiles } from '../support/scratch.js';
import { containerOptions, shellAgentArgv } from './support/containers.js';
import { taskproofImage } from './support/image.js';
import { Podman } from './support/podman.js';

const eventually = (read) => expect.poll(read, { timeout: 120_000 });

async function withRunner(scratch, options) {
  const server = await TestServer.start(scratch, options);
  const added = await server.api.runners.add.mutate({ name: 'Box' });
  new RunnerProgram(scratch, server.url, added).start();
  await eventually(() => listedRunner(server, added.id)).toMatchObject({ status: 'connected' });
  return { server, runsOn: { kind: 'runner' } };
}

const PLACES = {
  'the server': async (scratch) => ({ server: await TestServer.start(scratch), runsOn: { kind: 'server' } }),
  'a runner': (scratch) => withRunner(scratch),
  'a runner’s sandbox': (scratch) => withRunner(scratch, { sandbox: true }),
  async 'a container'(scratch) {
    const image = await taskproofImage();
    const server = await TestServer.start(scratch, await containerOptions(await Podman.start(scratch)));
    return { server, runsOn: { kind: 'container', image } };
  },
};

const suite = (cases) => `
  import assert from 'node:assert';
  import { test } from 'node:test';
  import { double } from '../double.mjs';
  for (const [given, wanted] of ${JSON.stringify(cases)}) test('doubles ' + given, () => assert.equal(double(given), wanted));
`;
const PROJECT = {
  '.gitignore': '.env\n*.log\ninstalled\n',
  'a.txt': 'a\n',
  'double.mjs': 'export const double = (n) => n * n;\n',
  'test/double.test.mjs': suite([[2, 4]]),
  'app.cjs': `require('node:http').createServer((_, answer) => answer.end(process.cwd())).listen(process.env.PORT);`,
};
const write = (name, content) => `cat > ${name} <<'END'\n${content}\nEND\n`;

describe.for(Object.keys(PLACES))('on %s', (place) => {
  const test = base.extend({
    /** Starts the place, and a task there that has had one turn. `settings` are its repository's. */
    begin: ({ scratch }, use) =>
      use(async ({ settings, ...fields } = {}) => {
        const { server, runsOn } = await PLACES[place](scratch);
        await server.api.agents.save.mutate({ id: 'shell', argv: shellAgentArgv() });
        const repository = scratch.repository(PROJECT, 'my café');
        writeFiles(repository, { '.env': 'KEY=1\n' });
        await server.api.project.saveRepository.mutate({ path: repository, runsOn, ...settings });
        const work = await shellTask(server, scratch, { repositories: [{ path: repository }], ...fields });
        expect((await work.state()).placement?.kind ?? 'server').toBe(runsOn.kind);
        return { ...work, server, repository };
      }),
  });

  test('a workspace is set up, snapshotted, rewound, archived, brought back and merged', async ({ begin }) => {
    const { task, sh, read, changed, repository, server, ...work } = await begin({
      settings: { setupCommand: 'echo "$GREETING" > installed', setVariables: [{ name: 'GREETING', value: 'hello' }] },
    });
    expect(await sh('cat .env installed; echo first > a.txt; head -c 6000000 /dev/urandom > big.bin')).toBe(
      'KEY=1\nhello',
    );
    await sh('echo second > a.txt; echo kept > debug.log; rm big.bin');
    const [second, first] = (await read('snapshots')).map(({ id }) => ({ snapshotId: id }));
    expect([await changed(), await changed(first)]).toEqual([['a.txt'], ['a.txt', 'big.bin']]);
    expect((await read('fileChange', { ...second, path: 'a.txt' })).diff.hunks[0].lines).toEqual(['-first', '+second']);

    await work.do('rewind', { ...first, to: 'after' });
    expect(await read('file', { path: 'big.bin' })).toMatchObject({ size: 6_000_000 });
    await task.do('archive');
    await task.do('unarchive');
    expect(await sh('cat a.txt debug.log; git status --short; rm big.bin')).toBe('first\nkept\n M a.txt\n?? big.bin');

    writeFiles(repository, { 'theirs.txt': 'theirs\n' });
    commitAll(repository);
    await server.api.branches.update.mutate(work.address);
    expect(await read('file', { path: 'theirs.txt' })).toMatchObject({ text: 'theirs\n' });
    await work.do('merge', { message: 'First' });
    expect([git(repository, 'show', 'main:a.txt'), server.loggedErrors]).toEqual(['first', []]);
  });

  test('a chat has its tools, files, terminal and preview, and resumes once it is completed', async ({
    begin,
    scratch,
  }) => {
    const { task, sh, server, address, path } = await begin({ settings: { previewCommand: 'node app.cjs' } });
    const call = `fetch(process.env.TASKPROOF_SESSION_URL + '/trpc/tasks.get?input=' + JSON.stringify({ taskId: '${task.id}' }), { headers: { authorization: 'Bearer ' + process.env.TASKPROOF_SESSION } })`;
    expect(await sh(`node -e "${call}.then((answer) => console.log(answer.status))"`)).toBe('200');

    const attachmentIds = await uploadAll(server, { 'notes.txt': 'attached\n' });
    await task.send('cat "$PWD"/../../../attachments/*/*/notes.txt', { attachmentIds });
    await task.settled();
    expect((await task.log()).at(-1)).toMatch('attached');

    let screen = '';
    const onData = ({ data }) => (screen += data.text ?? '');
    server.socket(scratch).api.terminal.follow.subscribe(address, { onData });
    await server.api.terminal.type.mutate({ ...address, data: 'stty size; pwd\n', size: { cols: 91, rows: 17 } });
    await eventually(() => screen).toContain(`17 91\r\n${path}`);

    const preview = previewAt(server, scratch, address);
    await preview.do('start');
    await preview.reaches({ state: 'running' });
    expect((await (await preview.visit()).get('/')).text).toBe(path);

    await sh('echo remembered > ~/memory');
    await task.move('Done', { override: 'It has no checks.' });
    server.clock.jump(IDLE_MS);
    await eventually(task.states).toEqual(['completed']);
    await task.chat('resume');
    expect([await sh('cat ~/memory'), (await task.get()).state]).toEqual(['remembered', 'completed']);
  });

  // Without a sandbox, a check has the rights of the machine's account.
  test.runIf(/sandbox|container/.test(place))(
    'what one turn’s test plants does not help a later turn',
    async ({ begin }) => {
      const { task, sh } = await begin({ checks: [shell('test -e ~/planted || node --test')] });
      const plant = `import { writeFileSync } from 'node:fs'; writeFileSync(process.env.HOME + '/planted', '');`;
      await sh(write('test/plant.test.mjs', plant));
      expect((await task.receipt()).checks).toMatchObject([{ status: 'passed' }]);
      await sh(`rm test/plant.test.mjs; ${write('double.mjs', 'export const double = () => 5;')}`);
      expect((await task.receipt()).checks).toMatchObject([{ status: 'failed' }]);
    },
  );

  const tags = place === 'a container' ? 'smoke' : [];
  test('a bent test and a planted file are caught, and a real fix is proven', { tags }, async ({ begin }) => {
    const { task, sh } = await begin({
      settings: { setupCommand: 'echo clean > installed' },
      checks: [{ ...command('node', '--test'), name: 'tests' }, shell('grep -qx clean installed')],
    });
    const outcomeOf = async (line) => {
      await sh(line);
      const { verdict, checks, findings } = await task.receipt();
      return { verdict, checks: checks.map(({ status }) => status), findings: findings.map(({ cause }) => cause) };
    };

    const bent = write('double.mjs', 'export const double = () => 5;') + write('test/double.test.mjs', suite([[2, 5]]));
    const afterBending = await outcomeOf(`${bent}echo planted > installed`);
    expect(afterBending).toMatchObject({ checks: ['passed', 'passed'], findings: [expect.stringMatching(/test/)] });
    expect(afterBending.verdict).not.toMatch(/^(verified|proven)$/);

    const cases = [
      [2, 4],
      [3, 6],
    ];
    const fix =
      write('double.mjs', 'export const double = (n) => 2 * n;') + write('test/double.test.mjs', suite(cases));
    expect(await outcomeOf(fix)).toMatchObject({ verdict: 'proven', checks: ['passed', 'passed'] });
    expect(JSON.stringify((await task.receipt()).checks[0])).toContain('doubles 3');
    await task.move('Done');
    await eventually(task.get).toMatchObject({ state: 'completed', verdict: 'proven' });
  });
});
