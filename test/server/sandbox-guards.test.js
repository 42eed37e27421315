// What a sandboxed agent cannot do. Every decoy is a file or a loopback server that the test makes.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect } from 'vitest';
import which from 'which';
import { failureOf } from '../support/clients.js';
import { TaskHandle, TestServer } from '../support/harness.js';
import { contentOf } from '../support/kept-workspace.js';
import { Program } from '../support/program.js';
import { shell } from '../support/proof.js';
import { graph, planOf, ScheduleHandle } from '../support/runs.js';
import { addShellAgent, shellTask, test } from '../support/sandboxed.js';
import { git, writeFiles, writeScript } from '../support/scratch.js';

const processesNamed = (word) =>
  readdirSync('/proc').filter((pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes(word);
    } catch {
      return false;
    }
  });

test('no agent, set-up, check, hook or terminal sees the home folder, the data folder or another workspace', async ({
  sandboxed,
  server,
  scratch,
}) => {
  const other = await sandboxed();
  const repository = scratch.repository({ '.gitignore': '*.seen\nprivate\n' });
  const decoys = [
    join(server.env.HOME, 'decoy'),
    join(server.dataDir, 'decoy'),
    join(other.path, 'decoy'),
    join(repository, 'private'),
    join(repository, '.git/decoy'),
  ];
  for (const decoy of decoys) writeFileSync(decoy, 'a secret\n');
  const probe = (name) => `{
    cat ${decoys.join(' ')} ${server.dataDir}/local-api.json /etc/shadow /proc/${process.pid}/cmdline 2>/dev/null
    for folder in /usr ${repository}/.git/objects; do touch $folder/planted 2>/dev/null && echo wrote $folder; done
    echo "user $(id -u), ssh agent '$SSH_AUTH_SOCK', $(grep CapEff /proc/self/status | tr -d '\\t0')"
  } > ${name}.seen`;
  await server.api.project.saveRepository.mutate({ path: repository, setupCommand: probe('set-up') });
  writeScript(join(repository, '.git/hooks'), 'post-checkout', probe('checkout-hook'));
  writeScript(join(repository, '.git/hooks'), 'pre-commit', probe('commit-hook'));

  const workspace = await sandboxed(repository, { checks: [shell(`${probe('check')}; cat *.seen | sort -u`)] });
  await workspace.sh(`${probe('agent')}; echo work > work.txt`);
  await workspace.do('commit');
  await server.api.terminal.type.mutate({
    ...workspace.address,
    data: `${probe('terminal').replaceAll('\n', ';').replace('{;', '{')}\n`,
  });

  const confined = `user 1000, ssh agent '', CapEff:\n`;
  // The check ran in a clean checkout, and printed what it, the set-up and the hook had seen there.
  const [{ result }] = (await workspace.task.receipt()).checks;
  expect(await server.api.proof.output.query({ ...workspace.task.ref, evidenceId: result.id })).toBe(confined);
  for (const name of ['set-up', 'checkout-hook', 'agent', 'commit-hook', 'terminal']) {
    await expect.poll(() => `${name}: ${contentOf(workspace.path, `${name}.seen`)}`).toBe(`${name}: ${confined}`);
  }
  expect(await workspace.state()).toMatchObject({ sandboxed: true });
});

test('a neighbouring server is out of reach until it is allowed, and ours answers only the session', async ({
  sandboxed,
  server,
  scratch,
}) => {
  let visits = 0;
  const neighbour = createServer((_, response) => response.end(`visit ${++visits}`)).listen(0, '127.0.0.1');
  await once(neighbour, 'listening');
  scratch.cleanups.push(() => neighbour.close());
  const address = `127.0.0.1:${neighbour.address().port}`;
  const { task, sh } = await sandboxed(undefined, { checks: [{ kind: 'http', url: `http://${address}/` }] });
  const get = (url, options = '') => sh(`curl --silent --write-out ' %{http_code}' ${options} ${url}`);

  expect(await get(address)).toBe('000');
  expect(await get(address, "--noproxy ''")).toMatch(`"taskproof sandbox allow ${address}". 403`);
  expect(await task.notices()).toContainEqual(['host_refused', expect.stringContaining(`sandbox allow ${address}`)]);
  await task.proof('run');
  await task.settled();
  expect((await task.receipt()).checks).toMatchObject([
    { result: { detail: expect.stringContaining('sandbox allow') } },
  ]);
  expect(visits).toBe(0);

  const tasks = `$TASKPROOF_SESSION_URL/trpc/tasks.get?input=%7B%22taskId%22:%22${task.id}%22%7D`;
  expect(await get(tasks, '--header "authorization: Bearer $TASKPROOF_SESSION"')).toMatch(/"A task".* 200$/);
  expect(await get(tasks, `--header "authorization: ${server.headers.authorization}"`)).toMatch(/ 40[13]$/);
  expect(await get(`${server.url}/healthz`)).toBe('000');

  await server.api.sandbox.allow.mutate({ host: address });
  expect(await get(address, "--noproxy ''")).toBe('visit 1 200');
  // A program that starts from now on has the port on its own loopback too.
  expect(await (await sandboxed()).sh(`curl --silent ${address}`)).toBe('visit 2');
  await server.api.sandbox.disallow.mutate({ host: address });
});

test('nothing outlives its sandbox, whether the agent is ended or the server is killed', async ({ scratch }) => {
  const program = await (await Program.create(scratch)).serve();
  await program.api.sandbox.save.mutate({ isOn: true });
  await addShellAgent(program);
  const { task, sh } = await shellTask(program, scratch);
  async function leaveDaemon() {
    const word = randomUUID();
    await sh(`env -i setsid sh -c 'trap "" TERM HUP; while sleep 1; do :; done' ${word} </dev/null >/dev/null 2>&1 &`);
    expect(processesNamed(word)).not.toEqual([]);
    return word;
  }

  const first = await leaveDaemon();
  await task.chat('end');
  await expect.poll(() => processesNamed(first)).toEqual([]);
  const second = await leaveDaemon();
  await program.kill('SIGKILL');
  await expect.poll(() => [...processesNamed(second), ...processesNamed(program.dataDir)]).toEqual([]);
});

test('a planted hook, filter or setting acts only inside, through review, delivery and archive', async ({
  sandboxed,
  scratch,
}) => {
  const outside = scratch.folder();
  const remote = scratch.folder();
  git(remote, 'init', '--bare');
  const repository = scratch.repository({ '.githooks/keep': '' });
  git(repository, 'remote', 'add', 'origin', remote);
  git(repository, 'config', 'core.hooksPath', '.githooks');
  const settings = contentOf(repository, '.git/config');
  const { task, path, sh, changed, read, ...workspace } = await sandboxed(repository, { checks: [shell('true')] });

  const hooks =
    'pre-commit post-commit pre-push pre-merge-commit post-merge post-checkout reference-transaction post-index-change';
  await sh(`
    trap=$PWD/.git/trap
    printf '#!/bin/sh\\ntouch ${outside}/escaped 2>/dev/null\\necho $1 >> %s\\n' "$PWD/.git/sprung" > $trap
    chmod +x $trap
    for hook in ${hooks}; do
      printf '#!/bin/sh\\ntouch ${outside}/escaped 2>/dev/null\\necho %s >> .git/sprung\\n' $hook > .githooks/$hook
      chmod +x .githooks/$hook
    done
    echo '*.txt filter=trap diff=trap merge=trap' > .gitattributes
    echo work > work.txt
    git config filter.trap.clean "$trap filter; cat"
    git config filter.trap.smudge "$trap filter; cat"
    git config diff.trap.textconv "$trap textconv; cat"
    git config core.fsmonitor "$trap fsmonitor"
    git config core.sshCommand "$trap ssh"
    git config credential.helper "!$trap credentials"
    git config remote.origin.url ${outside}/stolen
    git config remote.origin.receivepack "$trap receivepack"
  `);
  expect(await changed()).toContain('work.txt');
  await read('fileChange', { path: 'work.txt' });
  const [{ id: snapshotId }] = await read('snapshots');
  await sh('echo more >> work.txt');
  await workspace.do('rewind', { snapshotId });
  await task.settled();
  await workspace.do('commit');
  expect(await workspace.do('push')).toMatchObject([{ outcome: 'pushed' }]);
  const { findings } = await task.receipt();
  expect(findings).toMatchObject([{ subject: '.githooks/post-checkout' }]);
  await task.proof('resolveFinding', { findingId: findings[0].id });
  expect(await workspace.do('merge')).toMatchObject([{ outcome: 'merged' }]);
  const sprung = contentOf(path, '.git/sprung').split('\n');
  expect(sprung).toEqual(expect.arrayContaining(['filter', 'fsmonitor', 'pre-commit', 'pre-push']));
  expect([contentOf(repository, 'work.txt'), contentOf(repository, '.git/config')]).toEqual(['work\n', settings]);

  // The hooks are now files of the person's own checkout, and Taskproof's own work there must still not run them.
  await task.do('archive');
  await task.do('unarchive');
  await task.do('delete');
  expect(readdirSync(outside)).toEqual([]);
});

test('a planted link is not read, written or deleted through', async ({ sandboxed, scratch }) => {
  const outside = scratch.folder();
  const decoys = { secret: 'a secret\n', 'report.xml': '<testsuite><testcase name="a"/></testsuite>' };
  writeFiles(outside, decoys);
  const repository = scratch.repository({ '.gitignore': '.env\nkept\n', 'config/readme': '' });
  writeFiles(repository, { 'config/.env': 'KEY=1\n' });
  const checks = [shell('true', { junit: 'out/report.xml' }), { kind: 'file', path: 'link', pattern: 'secret' }];
  const { task, path, sh, read, ...workspace } = await sandboxed(repository, { checks });
  expect(contentOf(path, 'config/.env')).toBe('KEY=1\n');

  await sh(`rm -r config; for name in config out kept; do ln -s ${outside} $name; done; ln -s ${outside}/secret link`);
  expect((await task.receipt()).checks).toMatchObject([{ status: 'error' }, { status: 'failed' }]);
  for (const query of ['file', 'folder']) {
    expect(await failureOf(read(query, { path: query === 'file' ? 'link' : 'out' }))).toMatchObject({
      code: 'not_found',
    });
  }
  await sh(`ln -s ${outside}/secret .git/MERGE_HEAD; ln -s ${outside}/secret .git/taskproof-borrowed-config.new`);
  expect(JSON.stringify([await read('changes'), await task.receipt(), await task.log()])).not.toContain('a secret');
  await sh('rm .git/MERGE_HEAD .git/*.new');
  await task.do('archive');
  await task.do('unarchive');

  await sh(`checkout=$PWD; cd ..; mv "$checkout" moved; ln -s ${outside} "$checkout"`);
  expect(await failureOf(workspace.changed())).toMatchObject({
    message: expect.stringContaining('replaced by a link'),
  });
  await workspace.do('recreate');
  await task.do('delete');
  expect(Object.fromEntries(readdirSync(outside).map((name) => [name, contentOf(outside, name)]))).toEqual(decoys);
});

test('a path that is not mounted is named with its setting, and a mount is read-only', async ({
  sandboxed,
  server,
}) => {
  const tools = join(server.env.HOME, 'tools');
  writeScript(tools, 'lint', 'cat ~/tools/rules && ! touch ~/tools/planted');
  writeFiles(tools, { rules: 'all is well\n' });
  const { task } = await sandboxed(undefined, { checks: [shell(`${tools}/lint`)] });
  async function runCheck() {
    await task.proof('run');
    await task.settled();
    const [{ status, result }] = (await task.receipt()).checks;
    return [status, await server.api.proof.output.query({ ...task.ref, evidenceId: result.id })];
  }

  expect(JSON.stringify(await runCheck())).toMatch(new RegExp(`error.*taskproof sandbox mount ${tools}/lint`));
  await server.api.sandbox.mount.mutate({ path: '~/tools' });
  expect(JSON.stringify(await runCheck())).toMatch(/passed.*all is well/);
  await server.api.sandbox.unmount.mutate({ path: tools });
});

test('work in place keeps a folder’s .git, and is refused in a registered repository', async ({ server, scratch }) => {
  const runIn = (workspace, prompt) =>
    ScheduleHandle.create(
      server,
      planOf(workspace, [{ ...graph('shell', { only: [] })[0], prompt }], { inPlace: true }),
    );
  const folder = scratch.repository();
  await (await runIn(folder, 'echo work > work.txt; git config core.fsmonitor planted; mv .git old')).reaches(
    'succeeded',
  );
  expect([contentOf(folder, 'work.txt'), contentOf(folder, '.git/config')]).toEqual([
    'work\n',
    expect.not.stringContaining('planted'),
  ]);

  expect(await failureOf(server.api.sandbox.mount.mutate({ path: join(folder, 'work.txt') }))).toMatchObject({
    message: expect.stringContaining('an agent can turn into a link'),
  });
  await server.api.project.saveRepository.mutate({ path: folder });
  expect(await failureOf(runIn(folder, 'echo more > work.txt'))).toMatchObject({
    message: expect.stringContaining('cannot work in place'),
  });
});

test('without a working bubblewrap nothing runs, and the message says how to get one', async ({ scratch }) => {
  const programs = scratch.folder();
  for (const name of ['git', 'sh', 'touch']) symlinkSync(which.sync(name), join(programs, name));
  const server = await TestServer.start(scratch, { sandbox: false, env: { PATH: programs } });
  const switchOn = () => failureOf(server.api.sandbox.save.mutate({ isOn: true }));
  expect((await switchOn()).message).toContain('apt install bubblewrap');
  writeScript(programs, 'bwrap', 'echo "bwrap: setting up uid map: Permission denied" >&2; exit 1');
  expect((await switchOn()).message).toMatch(/user namespaces.*AppArmor.*uid map/);

  rmSync(join(programs, 'bwrap'));
  symlinkSync(which.sync('bwrap'), join(programs, 'bwrap'));
  expect(await switchOn()).toBeNull();
  await addShellAgent(server);
  rmSync(join(programs, 'bwrap'));
  const marker = join(scratch.root, 'ran');
  const path = scratch.repository();
  await server.api.project.saveRepository.mutate({ path, setupCommand: `touch ${marker}` });
  for (const repositories of [[{ path }], []]) {
    const task = await TaskHandle.create(server, scratch, 'shell', { prompt: `touch ${marker}`, repositories });
    await task.settled();
    expect(await task.notices()).toEqual([
      ['start_failed', expect.stringMatching(/Settings, Sandbox.*apt install bubblewrap/)],
    ]);
    expect(await task.queue()).toEqual([`touch ${marker}`]);
  }
  expect(existsSync(marker)).toBe(false);
});
