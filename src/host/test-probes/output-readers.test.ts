import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { TestEvent } from '@/domain/test-events';
import { readCargoTest } from './cargo-test';
import { readGoTest } from './go-test';
import { removeProbes } from './variables';

const recorded = (name: string) => readFileSync(`test/samples/test-runners/${name}.txt`, 'utf8').trimEnd().split('\n');
const ignore = () => {};

function read(program: 'go' | 'cargo', lines: string[], code: number) {
  const events: TestEvent[] = [];
  const send = (event: TestEvent) => void events.push(event);
  const reader = program === 'go' ? readGoTest(['test'], send, ignore) : readCargoTest(['test'], send);
  for (const line of lines) reader?.onOutputLine(line);
  reader?.onExit(code);
  const tests = events.flatMap((event) => (event.type === 'test' ? [`${event.status} ${event.name}`] : []));
  return { events, tests: tests.sort() };
}

test.each(['go-1.19', 'go-1.26'])('the output of %s', (name) => {
  const { events, tests } = read('go', recorded(name), 1);
  expect(tests).toEqual(['failed TestAdds/a/b', 'failed TestQuits', 'passed TestAdds/one', 'skipped TestNever']);
  expect(events.filter(({ type }) => type === 'unloaded')).toMatchObject([{ file: 'shop/broken' }]);
  expect(events.at(-1)).toEqual({ type: 'end' });
});

test('go test gets -json before its packages, and any other use of go is left alone', () => {
  const argsOf = (line: string) => readGoTest(line.split(' '), ignore, ignore)?.args.join(' ');
  expect(argsOf('test ./... -args -x')).toBe('test -json ./... -args -x');
  expect(argsOf('-C api test .')).toBe('-C api test -json .');
  expect(argsOf('test -C api .')).toBe('test -C api -json .');
  expect(argsOf('test -json .')).toBe('test -json .');
  for (const line of ['run . test', 'test -c', 'test -bench=. .', 'test -list .']) expect(argsOf(line)).toBeUndefined();
});

test('the coloured output of cargo', () => {
  expect(read('cargo', recorded('cargo'), 101).tests).toEqual(['failed adds', 'passed totals', 'skipped never']);
});

test.each([
  ['go', 'go-1.19'],
  ['cargo', 'cargo'],
] as const)('no line that is added to the output of %s hides a failure', (program, name) => {
  const lines = recorded(name);
  const passes = lines.map((line) =>
    line.replaceAll('FAILED', 'ok').replace('FAIL', 'PASS').replace('"fail"', '"pass"'),
  );
  const added = fc.oneof(fc.constantFrom(...passes), fc.string(), fc.json());
  fc.assert(
    fc.property(added, fc.nat(lines.length), (line, position) => {
      const { events, tests } = read(program, lines.toSpliced(position, 0, line), 0);
      expect(tests.some((result) => result.startsWith('failed')) || events.some(({ type }) => type === 'fault')).toBe(
        true,
      );
    }),
  );
});

test('the probes leave an environment as a wrapper made it', () => {
  const additions = [
    { name: 'PATH', separator: ':', value: '/shims' },
    { name: 'NODE_OPTIONS', separator: ' ', value: '--require "/a b"' },
  ];
  const env = {
    PATH: '/own:/shims:/bin',
    NODE_OPTIONS: '--require "/a b"',
    TASKPROOF_TEST_ADDITIONS: JSON.stringify(additions),
  };
  removeProbes(env);
  expect(env).toEqual({ PATH: '/own:/bin' });
});
