import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { parse } from 'jsonc-parser';
import { expect } from 'vitest';
import { claude, copySamples, jsonl, sampleTotals } from '../support/agent-logs.js';
import { test as base } from '../support/harness.js';
import { Program } from '../support/program.js';
import { git, writeFiles } from '../support/scratch.js';

const test = base.extend({
  async program({ scratch }, use) {
    const program = await Program.create(scratch);
    await use(program);
    await program.run(['stop']);
  },
});

const GEMINI_SETTINGS =
  '{\n\t// Mine\n\t"theme": "dark", /* too */\n\t"mcpServers": { "other": { "command": "x" } }\n}';
const CODEX_SETTINGS = '# Mine\nmodel = "gpt-5"';

test('onboard imports, configures and starts; hooks record; undo restores', async ({ program, scratch }) => {
  const files = {
    '.gemini/settings.json': GEMINI_SETTINGS,
    '.codex/config.toml': CODEX_SETTINGS,
    'opencode.json': '{ oops',
  };
  const repository = scratch.repository(files, 'my shop');
  const read = (name) => readFileSync(join(repository, name), 'utf8');
  const { HOME } = program.env;
  copySamples(HOME);
  writeFiles(HOME, { '.local/share/opencode/auth.json': '{}' });
  program.cwd = repository;

  const { stdout } = await program.run(['onboard', '--port', '0']);
  for (const shown of ['109,092 tokens', '+[mcp_servers.taskproof]', 'opencode.json was left alone. Line 1', '/setup#'])
    expect(stdout).toContain(shown);
  expect(read('.gemini/settings.json')).toContain('// Mine\n\t"theme": "dark", /* too */');
  expect(Object.keys(parse(read('.gemini/settings.json')).mcpServers)).toEqual(['taskproof', 'other']);
  expect((await program.json('onboard')).changes.filter(({ diff }) => diff)).toEqual([]);
  expect((await program.json('task', 'list')).items).toHaveLength(3);
  expect((await program.run(['status'])).stdout).toContain('waiting for the first task');

  const session = randomUUID();
  const { command } = parse(read('.claude/settings.local.json')).hooks.PostToolUse[0].hooks[0];
  const hook = (hook_event_name, fields) =>
    execa('sh', ['-c', command], {
      input: JSON.stringify({ hook_event_name, session_id: session, cwd: repository, ...fields }),
    });
  expect((await hook('SessionStart')).stdout).toContain(session);
  const tool_input = { command: 'npm test -- --token=PRIVATE-TEXT' };
  await hook('PostToolUseFailure', { tool_input, error: 'Exit code 2\nPRIVATE-TEXT' });
  await hook('PostToolUse', { tool_input, tool_response: { interrupted: false } });
  const { firstTask } = (await program.json('status')).onboarding;
  const receipt = await program.json('receipt', firstTask.id);
  expect(receipt.evidence).toMatchObject([
    { source: 'hook', name: 'npm test', status: 'passed', by: { name: 'Claude Code' } },
    { source: 'hook', status: 'failed', detail: 'Exit code 2.' },
  ]);
  expect([receipt.axes.outcome, JSON.stringify(receipt).includes('PRIVATE-TEXT')]).toEqual(['unknown', false]);
  expect((await program.json('attention')).total).toBe(0);

  writeFiles(HOME, { [claude.path(session)]: jsonl(claude.reply(session, 'm', 1, 1)) });
  expect(await program.json('usage', 'import')).toMatchObject({ sessions: 4 });
  expect((await program.json('task', 'show', firstTask.id)).usage.basis).toBe('logs');

  await program.json('stop');
  expect((await hook('PostToolUseFailure', { tool_input, error: 'Exit code 1' })).exitCode).toBe(0);
  writeFileSync(join(repository, '.gemini/settings.json'), read('.gemini/settings.json').replace('dark', 'light'));
  await program.json('onboard', '--undo');
  expect(git(repository, 'status', '--porcelain')).toBe('M .gemini/settings.json');
  expect(read('.gemini/settings.json')).toBe(GEMINI_SETTINGS.replace('dark', 'light'));
  expect(existsSync(join(repository, '.claude'))).toBe(false);
});

test('onboard changes nothing outside the repository, and reads the folders that its shell names', async ({
  program,
  scratch,
}) => {
  expect((await program.json('onboard')).error.code).toBe('validation');
  await program.json('start', '--port', '0');
  const elsewhere = scratch.folder();
  copySamples(elsewhere, ['claude']);
  program.cwd = scratch.repository();
  symlinkSync(join(elsewhere, '.claude'), join(program.cwd, '.claude'));
  const { stdout } = await program.run(['onboard', '--json'], { CLAUDE_CONFIG_DIR: join(elsewhere, '.claude') });
  expect(JSON.parse(stdout).changes).toContainEqual(
    expect.objectContaining({ skipped: expect.stringContaining('is a link') }),
  );
  expect(existsSync(join(elsewhere, '.claude/settings.local.json'))).toBe(false);
  expect((await program.json('usage', 'report')).totals).toEqual(sampleTotals.claude);
});

test('start, stop and repair are idempotent, and stop refuses a reused pid', { tags: 'slow' }, async ({
  program,
  scratch,
}) => {
  expect(await program.json('stop')).toMatchObject({ state: 'stopped' });
  const [first, second] = await Promise.all([1, 2].map(() => program.json('start', '--port', '0')));
  expect([first.state, second.pid]).toEqual(['running', first.pid]);
  expect((await program.json('repair')).pid).toBe(first.pid);

  process.kill(first.pid, 'SIGKILL');
  await expect.poll(async () => (await program.json('status')).state).toBe('stopped');
  const bystander = spawn(process.execPath, ['-e', 'process.stdin.pipe(process.stdout)'], { cwd: program.dataDir });
  scratch.cleanups.push(() => bystander.kill());
  const path = join(program.dataDir, 'server.json');
  const record = JSON.parse(readFileSync(path, 'utf8'));
  writeFileSync(path, JSON.stringify({ ...record, process: { ...record.process, pid: bystander.pid } }));
  expect((await program.json('status')).state).toBe('stale');
  expect((await program.json('stop')).error).toMatchObject({ code: 'conflict' });

  const repaired = await program.json('repair');
  expect(repaired).toMatchObject({ state: 'running', managed: true });
  for (const _ of [1, 2]) expect(await program.json('stop')).toMatchObject({ state: 'stopped' });
  await expect(fetch(`${repaired.url}/healthz`)).rejects.toThrow();
  bystander.stdin.write('alive');
  expect(`${await once(bystander.stdout, 'data')}`).toBe('alive');
});

test('a server in the foreground is reported and left alone, and an agent manages none', { tags: 'slow' }, async ({
  program,
}) => {
  await program.serve();
  expect(await program.json('start')).toMatchObject({ state: 'running', managed: false, url: program.url });
  expect((await program.json('stop')).error.code).toBe('precondition');
  const inAgent = await program.run(['stop', '--json'], { TASKPROOF_SESSION_URL: program.url, TASKPROOF_SESSION: 'x' });
  expect(JSON.parse(inAgent.stdout).error.code).toBe('forbidden');
  const taken = await program.json('start', '--data-dir', `${program.dataDir}-2`, '--port', new URL(program.url).port);
  expect(taken.error.message).toContain(new URL(program.url).port);
});
