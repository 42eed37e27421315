import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { beforeAll, describe, expect } from 'vitest';
import { TaskHandle, test } from '../support/harness.js';
import { shell } from '../support/proof.js';
import { git, writeFiles } from '../support/scratch.js';
import { install, installs } from './installs.js';
import { MODEL_KEY } from './scripted-model.js';
import { SLOW, serveWithModel } from './serve-with-model.js';

/** How a person gives each client one prompt in their own terminal. */
const terminals = {
  claude: ['claude-agent-acp', '--cli', '--print'],
  codex: ['codex', 'exec'],
  gemini: ['gemini', '--skip-trust', '--model=gemini-2.5-pro', '--prompt'],
  opencode: ['opencode', 'run'],
};

const kinds = Object.keys(terminals).filter((kind) => process.env.AGENTS?.split(',').includes(kind) ?? true);

describe.each(kinds)('%s', (kind) => {
  beforeAll(() => install(kind));

  test('a continued terminal session keeps its memory, and gets its repository, changes and checks', async ({
    scratch,
  }) => {
    const { model, program } = await serveWithModel(scratch, kind, MODEL_KEY);
    const { api } = program;
    const path = scratch.repository({ 'shop/cart.txt': 'empty\n' });
    const cwd = join(path, 'shop');
    const { id: repositoryId } = await api.project.saveRepository.mutate({ path });
    await api.proof.saveRepositoryCheck.mutate({ repositoryId, check: shell('grep -q hello shop/greeting.txt') });

    const [name, ...flags] = terminals[kind];
    const options = { cwd, env: { ...program.env, PWD: cwd }, extendEnv: false, stdin: 'ignore' };
    await execa(join(installs, kind, 'node_modules/.bin', name), [...flags, 'The code word is marzipan.'], options);
    writeFiles(cwd, { 'cart.txt': 'edited by hand\n' });
    await program.json('usage', 'import');
    const task = new TaskHandle(program, (await program.json('task', 'list')).items[0].id);
    await program.json('usage', 'continue', task.id);

    await task.send(`WRITE ${cwd}/greeting.txt`);
    async function passedChecks() {
      const { sessions, proof } = await task.get();
      if (sessions[0].asking) await task.chat('answer', { kind: 'allow_once' });
      return proof.passed;
    }
    await expect.poll(passedChecks, SLOW).toBe(1);
    const lastHistory = () => model.calls.findLast((call) => call.hasTools).history;
    expect(lastHistory()).toMatch(/marzipan.*greeting\.txt/);
    const [{ files }] = await api.workspace.changes.query(task.ref);
    expect(files.map((file) => file.path)).toEqual(['shop/cart.txt', 'shop/greeting.txt']);

    const status = git(path, 'status', '--porcelain=v2', '--branch');
    await task.do('archive');
    await task.do('unarchive');
    await task.send('What was the code word?');
    await expect.poll(lastHistory, SLOW).toMatch(/marzipan.*What was the code word/);
    await task.do('delete');
    await expect.poll(() => git(path, 'for-each-ref', 'refs/taskproof'), SLOW).toBe('');
    expect(git(path, 'status', '--porcelain=v2', '--branch')).toBe(status);
    expect(readFileSync(join(cwd, 'cart.txt'), 'utf8')).toBe('edited by hand\n');
  });
});
