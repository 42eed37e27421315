import { join } from 'node:path';
import { expect } from 'vitest';
import { failureOf } from '../support/clients.js';
import { addFakeAgent } from '../support/fake-agent.js';
import { TaskHandle, test } from '../support/harness.js';
import { contentOf } from '../support/kept-workspace.js';
import { Program } from '../support/program.js';
import { command, shell } from '../support/proof.js';
import { writeFiles, writeScript } from '../support/scratch.js';

const SECRET = 'hunter2-hunter3';

test('a repository’s variables reach its work, and a secret only its set-up and checks, unseen', async ({
  newTask,
  agent,
  scratch,
  server,
}) => {
  const path = scratch.repository({ '.gitignore': 'seen\n' });
  const repository = await server.api.project.saveRepository.mutate({
    path,
    setupCommand: 'echo "$DATABASE_URL $TOKEN" | tee seen',
    setVariables: [
      { name: 'DATABASE_URL', value: 'sqlite:$HOME; x' },
      { name: 'TOKEN', value: SECRET, isSecret: true },
    ],
  });
  expect(repository.variables).toEqual([
    { name: 'DATABASE_URL', value: 'sqlite:$HOME; x', isSecret: false },
    { name: 'TOKEN', value: null, isSecret: true },
  ]);

  const check = shell('echo "token: $TOKEN"; test "$(cat seen)" = "$DATABASE_URL $TOKEN"');
  const task = await newTask({ repositories: [{ path }], checks: [check] });
  const turn = await agent.nextTurn();
  expect(contentOf(turn.peer.cwd, 'seen')).toBe(`sqlite:$HOME; x ${SECRET}\n`);
  expect([turn.peer.env.DATABASE_URL, turn.peer.env.TOKEN]).toEqual(['sqlite:$HOME; x', undefined]);
  writeFiles(turn.peer.cwd, { 'work.txt': 'done' });
  turn.end();
  await task.settled();

  const [{ status, result }] = (await task.receipt()).checks;
  expect(status).toBe('passed');
  const shown = await Promise.all([
    server.api.proof.output.query({ ...task.ref, evidenceId: result.id }),
    server.services.db.execute('select setup_log from workspaces'),
  ]);
  expect(JSON.stringify(shown)).toMatch(/token: \*\*\*.*x \*\*\*/);
  expect(JSON.stringify(shown)).not.toContain(SECRET);
});

test('a secret in a test report is masked too', async ({ newTask, agent, scratch, server }) => {
  const path = scratch.repository();
  await server.api.project.saveRepository.mutate({
    path,
    setVariables: [{ name: 'KEY', value: 'a&b', isSecret: true }],
  });
  const report = '<testsuite><testcase name="t"><failure message="bad key a&amp;b"/></testcase></testsuite>';
  const checks = [shell(`echo '${report}' > report.xml`, { junit: 'report.xml' })];
  const task = await newTask({ repositories: [{ path }], checks, fixAttempts: 0 });
  const turn = await agent.nextTurn();
  writeFiles(turn.peer.cwd, { 'work.txt': 'done' });
  turn.end();
  await task.settled();
  expect((await task.receipt()).checks[0].result.tests.failures).toEqual([{ name: 't', message: 'bad key ***' }]);
});

test('a variable that cannot be used is refused, and the others stay', async ({ scratch, server }) => {
  const path = scratch.repository();
  const save = (...names) =>
    server.api.project.saveRepository.mutate({ path, setVariables: names.map((name) => ({ name, value: '1' })) });
  await save('KEPT');
  expect((await failureOf(save('MY-NAME'))).message).toContain('letters, digits and _');
  expect((await failureOf(save('TASKPROOF_SESSION'))).message).toContain('belong to the server');
  expect((await failureOf(save(...Array.from({ length: 50 }, (_, index) => `V${index}`)))).message).toContain('50');
  expect((await save()).variables.map(({ name }) => name)).toEqual(['KEPT']);
});

test('checks get the toolchain of the shell’s profile, and the CLI sets variables', { tags: 'slow' }, async ({
  scratch,
}) => {
  const started = scratch.folder();
  const program = await Program.create(scratch, { SHELL: '/bin/bash', PATH: `${started}:${process.env.PATH}` });
  const { HOME } = program.env;
  writeFiles(HOME, {
    '.bash_profile': 'echo Welcome; . ~/.bashrc',
    '.bashrc': 'case $- in *i*) ;; *) return ;; esac\nexport PATH="$HOME/tools:$PATH" JAVA_HOME=/jdk UNRELATED=1',
  });
  writeScript(join(HOME, 'tools'), 'builder', 'echo "$JAVA_HOME,$UNRELATED,$MODE,$TOKEN,$GONE" > "$1"');
  await program.serve();

  const path = scratch.repository({ 'apps/web/a.txt': '' });
  await program.run(['repo', path, '--var', 'MODE=a=b', '--var', 'GONE=1', '--secret', 'TOKEN'], { TOKEN: SECRET });
  const { stdout, stderr } = await program.run(['repo', join(path, 'apps/web'), '--unset', 'GONE']);
  expect(stdout).toMatch(/variable +MODE=a=b\nsecret +TOKEN$/m);
  expect(stderr).toContain(`is inside the repository ${path}`);

  const agent = await addFakeAgent(program, scratch);
  const checks = [command('builder', join(started, 'seen'))];
  const task = await TaskHandle.create(program, scratch, agent.id, { repositories: [{ path }], checks });
  const turn = await agent.nextTurn();
  writeFiles(turn.peer.cwd, { 'work.txt': 'done' });
  turn.end();
  await task.settled();
  expect(contentOf(started, 'seen')).toBe(`/jdk,,a=b,${SECRET},\n`);
});
