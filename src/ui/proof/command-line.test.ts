import { expect, test } from 'vitest';
import { argvOf, lineOf } from './command-line';

test.each([
  ['npm test', ['npm', 'test']],
  [`grep -q 'a|b $c' "my file"`, ['grep', '-q', 'a|b $c', 'my file']],
  ['node --test-reporter=spec', ['node', '--test-reporter=spec']],
  ['sh -c true', ['sh', '-c', 'true']],
])('%s is split', (line, argv) => {
  expect(argvOf(line)).toEqual(argv);
  expect(argvOf(lineOf(argv))).toEqual(argv);
});

test.each(['npm ci && npm test', 'CI=1 make', 'ls *.js', 'test -n "$HOME"', 'make > log', '! grep -r TODO src'])(
  '%s goes to a shell, and is shown as typed',
  (line) => {
    expect(argvOf(line)).toEqual(['sh', '-c', line]);
    expect(lineOf(['sh', '-c', line])).toBe(line);
  },
);

test('an unclosed quote is no command', () => {
  expect(argvOf('echo "half')).toBeNull();
});
