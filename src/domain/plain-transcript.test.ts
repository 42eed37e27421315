import fc from 'fast-check';
import { expect, test } from 'vitest';
import { rebuildContext } from './plain-transcript';

test('rebuilt context is bounded, and holds the first request and the last reply', () => {
  const FRAME = 300;
  fc.assert(
    fc.property(fc.array(fc.nat(3000), { minLength: 2, maxLength: 80 }), (lengths) => {
      const messages = lengths.map((length, index) => ({
        text: `<${index}>${'😀'.repeat(length)}`,
        body: { kind: index % 2 ? 'agent' : 'user', attachments: [] },
      }));
      const context = rebuildContext(messages, 4000);
      expect(context.length).toBeLessThan(4000 + FRAME);
      expect([
        context.includes('user: <0>'),
        context.includes(`<${lengths.length - 1}>`),
        context.isWellFormed(),
      ]).toEqual([true, true, true]);
    }),
  );
});
