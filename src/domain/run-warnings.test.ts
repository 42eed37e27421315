import { expect, test } from 'vitest';
import { isOnlyQuestion } from './run-warnings';

test.for([
  ['Which branch should I use?', true, true],
  ['**Which one: v1.2 or v1.3?**\n', true, true],
  ['要用哪个分支？', true, true],
  ['I need to know more. Which branch?', false, true],
  ['I fixed all three. Shall I also update the docs?', true, false],
  ['Why did it fail? The cache was stale.', false, false],
  [`${'A finding. '.repeat(50)}Anything else?`, false, false],
] as const)('%j, with tools used: %s, is only a question: %s', ([reply, usedTools, expected]) => {
  expect(isOnlyQuestion(reply, { usedTools })).toBe(expected);
});
