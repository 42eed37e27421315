import { expect, test } from 'vitest';
import { checkNameIn, exitCodeIn } from './hook-event';

test.for([
  ['npm run test:unit -- --key=secret', 'npm run test:unit'],
  ['cd app && npx vitest run 2>&1', 'npx vitest'],
  ['npm test | tail', undefined],
  ['npm test || true', undefined],
  ['cat pytest.ini', undefined],
])('the check in "%s" is %s', ([command = '', name]) => {
  expect(checkNameIn(command)).toBe(name);
});

test('a command that did not run to its end has no exit code', () => {
  const gemini = (llmContent: string) => exitCodeIn({ hook_event_name: 'AfterTool', tool_response: { llmContent } });
  const claude = (tool_response: object) => exitCodeIn({ hook_event_name: 'PostToolUse', tool_response });
  expect(
    [
      '<untrusted_context>\nOutput: ok',
      'Output: no\nExit Code: 3',
      'Output: x\nSignal: 9',
      'Command was cancelled',
    ].map(gemini),
  ).toEqual([0, 3, undefined, undefined]);
  expect([{ interrupted: false }, { interrupted: false, backgroundTaskId: 'b' }, {}].map(claude)).toEqual([
    0,
    undefined,
    undefined,
  ]);
  expect(exitCodeIn({ hook_event_name: 'PostToolUseFailure', error: 'Permission denied' })).toBeUndefined();
});
