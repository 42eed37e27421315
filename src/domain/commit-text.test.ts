import fc from 'fast-check';
import { expect, test } from 'vitest';
import { agentAsCoAuthor, authorVariables, withoutReferences } from './commit-text';

test.for([
  ['Fixes #12 and ann/shop#3', 'Fixes No. 12 and ann/shop No. 3'],
  ['Closes https://example.com/ann/shop/issues/4', 'Closes https example.com/ann/shop/issues/4'],
  ['@ann: see GH-7 and !8 [Skip CI]', '(at)ann: see GH 7 and No. 8 (Skip CI)'],
  ['Mail to ann@example.com fails in C#!', 'Mail to ann@example.com fails in C#!'],
] as const)('the title %s becomes %s', ([title, written]) => {
  expect(withoutReferences(title)).toBe(written);
});

test('no title keeps a reference', () => {
  const pieces = fc.constantFrom('#', '!', '@', '1', 'a', ' ', 'GH-', 'http', 'https://', '://', '/', '_', '[skip ci]');
  fc.assert(
    fc.property(fc.array(pieces, { maxLength: 12 }), (parts) => {
      expect(withoutReferences(parts.join(''))).not.toMatch(/[#!]\d|(^|[^a-z\d])@\w|\bGH-\d|https?:\/\/|\[skip ci]/i);
    }),
    { numRuns: 1000 },
  );
});

test('a name is one line, and brings no address of its own', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), fc.constantFrom('\n', '<', '>', '\0', '.'), (text, mark) => {
      const name = text + mark;
      expect(agentAsCoAuthor({ agentId: 'my agent', agentName: name })).toMatch(/^[^<>\n\0]+ <my-agent@[a-z.]+>$/);
      expect(authorVariables({ name, email: 'ann@example.com' }).GIT_AUTHOR_NAME).toMatch(/^[^<>\n\0]+$/);
    }),
  );
});
