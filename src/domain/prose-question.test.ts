import fc from 'fast-check';
import { expect, test } from 'vitest';
import { closingQuestion } from './prose-question';

test.each([
  ['I looked.\n\nWhich one do you want?', 'Which one do you want?'],
  ['I looked.\r\n\r\nWhich one?\r\n\r\n1. A\r\n2. B', 'Which one?\n\n1. A\n2. B'],
  ['**Should I rename `parse`?**', '**Should I rename `parse`?**'],
  ['Two ways exist. Let me know which you prefer.', 'Two ways exist. Let me know which you prefer.'],
  ['我看过了。\n\n要保留旧格式吗？', '要保留旧格式吗？'],
])('%j closes with a question', (reply, question) => {
  expect(closingQuestion(reply)).toBe(question);
});

test.each([
  'Nothing needed changing.',
  'It is fine. Let me know if you need anything else.',
  'It reads `user?.name` and `a ? b : c`.',
  'See https://example.com/page? for more.',
  'The dialog asks "Are you sure?" first.',
  '## Why does it fail?\nThe port is taken.',
  'It runs:\n\n```ruby\nlist.empty?\n\nother.nil?\n```',
  'Why? Because.\n\nOne.\n\nTwo.\n\nThree.',
])('%j does not', (reply) => {
  expect(closingQuestion(reply)).toBeNull();
});

test('whatever stands in a code block asks nothing', () => {
  const code = fc.string({ unit: fc.constantFrom('a', '?', '？', ' ', '\n', '"') });
  fc.assert(
    fc.property(code, (text) => closingQuestion(`It is this:\n\n~~~\n${text}\n~~~\n`) === null),
    { seed: 1 },
  );
});
