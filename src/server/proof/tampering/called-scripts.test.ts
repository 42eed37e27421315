import fc from 'fast-check';
import { expect, test } from 'vitest';
import { calledScripts } from './called-scripts';

const manifest = JSON.stringify({
  scripts: { pretest: './prepare.sh', test: 'npm run unit && npm test', unit: 'CI=1 node scripts/unit.mjs src/app.js' },
});
const read = async (path) =>
  ({ 'package.json': manifest, Makefile: 'test:\n\t@sh inner.sh\n\tmake test\n' })[path.replace('web/', '')] ?? '';

test.for([
  [['./check.sh', 'app.txt'], ['check.sh']],
  [['python3', '-u', 'verify.py', 'app.py'], ['verify.py']],
  [['node', '--test', 'a.test.js'], []],
  [['bash', '-e', 'run.sh', '-l'], ['run.sh']],
  [
    ['make', 'test'],
    ['Makefile', 'inner.sh', 'makefile', 'GNUmakefile'],
  ],
  [['bash', '-ec', 'cd web && sh ci.sh | tee log'], ['web/ci.sh']],
  [
    ['npm', 'test'],
    ['prepare.sh', 'scripts/unit.mjs'],
  ],
  [['/usr/bin/env', '-i', 'CI=1', 'sh', 'run.sh'], ['run.sh']],
  [['timeout', '-k', '5', '60s', './check.sh'], ['check.sh']],
  [['npx', '--yes', 'tsx', 'verify.ts'], ['verify.ts']],
  [['uv', 'run', 'python', '-W', 'error', 'verify.py'], ['verify.py']],
  [['deno', 'run', '-A', 'verify.ts'], ['verify.ts']],
  [
    ['node', '--import', 'tsx', '-r', './setup.js', 'verify.ts'],
    ['setup.js', 'verify.ts'],
  ],
  [['node', '--import', './setup.js', '--test'], ['setup.js']],
  [['bash', '-o', 'pipefail', '-c', 'sh ci.sh | tee log'], ['ci.sh']],
  [
    ['npm', '--prefix', 'web', 'test'],
    ['web/prepare.sh', 'web/scripts/unit.mjs'],
  ],
  [
    ['make', '--directory=web', 'test'],
    ['web/Makefile', 'web/inner.sh', 'web/makefile', 'web/GNUmakefile'],
  ],
  [['bash', '-euo', 'pipefail', 'ci.sh'], ['ci.sh']],
  [['perl', '-W', 'verify.pl'], ['verify.pl']],
  [['grep', '-q', 'fixed', 'app.txt'], []],
  [['node', '--check', 'app.js'], []],
  [['node', '-e', 'require("./app.js")'], []],
])('%j runs %j', async ([argv, files]) => {
  expect([...(await calledScripts([{ argv, folder: '' }], read)).files]).toEqual(files);
});

test('a shell script is followed to the scripts beside it, and not to the work', async () => {
  const script = '# sh ci/old.sh\n. "$(dirname "$0")/env.sh"\nsh ci/run.sh\nnode cli.js\njest --config=jest.json';
  const commands = [{ argv: ['sh', 'ci/run.sh'], folder: '' }];
  const { files } = await calledScripts(commands, async (path) => (path === 'ci/run.sh' ? script : ''));
  expect([...files]).toEqual(['ci/run.sh', 'ci/env.sh', 'jest.json']);
});

test.for([
  'npm test --workspaces',
  'pnpm -r test',
  'turbo run test',
  'cd web && run-s un*',
  'cd web && node --run unit',
])('%s runs the scripts of a package', async (line) => {
  const { files } = await calledScripts([{ argv: ['sh', '-c', line], folder: '' }], read, ['web/package.json']);
  expect(files).toContain('web/scripts/unit.mjs');
});

test('any words and any manifest give an answer', async () => {
  const word = fc.oneof(fc.string(), fc.constantFrom('sh', '-c', 'npm', 'run', 'env', '-C', '-r', 'constructor', '"'));
  await fc.assert(
    fc.asyncProperty(fc.array(word), fc.oneof(fc.json(), fc.string()), async (argv, text) => {
      const { parts } = await calledScripts([{ argv, folder: '' }], async () => text);
      for (const partOf of parts.values()) expect(partOf(text)).toBe(partOf(` ${text}\r\n`));
    }),
  );
});
