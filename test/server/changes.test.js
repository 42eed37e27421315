import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { failureOf } from '../support/clients.js';
import { test } from '../support/harness.js';
import { git, writeFiles } from '../support/scratch.js';

test('changes are listed against the base, committed or not, and each has its diff', async ({
  newTask,
  agent,
  server,
  scratch,
}) => {
  const files = { 'edit.txt': 'a\r\nb\r\n', 'gone.txt': 'x\n', 'old name.txt': '1\n2\n3\n', '.gitignore': '*.log\n' };
  const task = await newTask({ repositories: [{ path: scratch.repository(files) }] });
  const { cwd } = (await agent.nextTurn()).peer;
  git(cwd, 'mv', 'old name.txt', 'nëw\tname.txt');
  git(cwd, 'commit', '--message=Rename');
  rmSync(join(cwd, 'gone.txt'));
  writeFiles(scratch.root, { secret: 'outside\n' });
  symlinkSync(join(scratch.root, 'secret'), join(cwd, 'link'));
  writeFiles(cwd, {
    'edit.txt': 'a\r\nc\r\n',
    '-*.txt': 'new\n',
    'image.bin': '\0\x01',
    'noise.log': '',
    long: 'x\n'.repeat(2000),
    huge: 'y\n'.repeat(3e6),
  });

  const [{ repositoryId, files: changed }] = await server.api.workspace.changes.query(task.ref);
  expect(changed.map(({ status, path }) => `${status} ${path}`)).toEqual([
    'added -*.txt',
    'modified edit.txt',
    'deleted gone.txt',
    'added huge',
    'added image.bin',
    'added link',
    'added long',
    'renamed nëw\tname.txt',
  ]);
  expect(changed[1].lines).toEqual({ added: 1, removed: 1 });

  const change = (path, whole) => server.api.workspace.fileChange.query({ ...task.ref, repositoryId, path, whole });
  const lines = async (path, whole) => (await change(path, whole)).diff.hunks.flatMap((hunk) => hunk.lines);
  expect(await lines('edit.txt')).toEqual([' a\r', '-b\r', '+c\r']);
  expect(await lines('-*.txt')).toEqual(['+new']);
  expect(await lines('nëw\tname.txt')).toEqual([]);
  expect((await lines('link'))[0]).toBe(`+${join(scratch.root, 'secret')}`);
  expect([(await change('long')).diff.omittedLines, (await lines('long', true)).length]).toEqual([500, 2000]);
  expect([await change('image.bin'), await change('huge')]).toEqual([{ kind: 'binary' }, { kind: 'too_large' }]);
  expect(await failureOf(change(join(scratch.root, 'secret')))).toMatchObject({ code: 'not_found' });
  expect(await server.api.workspace.findFiles.query({ ...task.ref, query: 'EDIT' })).toEqual(['edit.txt']);
});
