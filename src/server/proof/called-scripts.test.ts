import fc from 'fast-check';
import { expect, test } from 'vitest';
import { calledScripts } from './called-scripts';

const manifest = JSON.stringify({
  scripts: { pretest: './prepare.sh', test: 'npm run unit && npm test', unit: 'CI=1 node scripts/unit.mjs src/app.js' },
});
const read = async (path) =>
  ({ 'package.json': manifest, Makefile: 'test:\n\t@sh inner.sh\n\tmake test\n' })[path] ?? '';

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
  [['grep', '-q', 'fixed', 'app.txt'], []],
  [['node', '--check', 'app.js'], []],
  [['node', '-e', 'require("./app.js")'], []],
])('%j runs %j', async ([argv, files]) => {
  expect([...(await calledScripts([{ argv, folder: '' }], read)).files]).toEqual(files);
});

test('any words and any manifest give an answer', async () => {
  const word = fc.oneof(fc.string(), fc.constantFrom('sh', '-c', 'npm', 'run', 'env', 'constructor', '"'));
  await fc.assert(
    fc.asyncProperty(fc.array(word), fc.oneof(fc.json(), fc.string()), async (argv, text) => {
      const { parts } = await calledScripts([{ argv, folder: '' }], async () => text);
      for (const partOf of parts.values()) expect(partOf(text)).toBe(partOf(` ${text}\r\n`));
    }),
  );
});
