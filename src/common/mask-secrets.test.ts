import { PassThrough } from 'node:stream';
import { text } from 'node:stream/consumers';
import { setImmediate as nextTick } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { maskOutput } from './mask-secrets';

async function throughMask(pieces: string[], secrets: string[]) {
  const output = new PassThrough();
  const variables = secrets.map((value) => ({ name: 'SECRET', value, isSecret: true }));
  const result = text(maskOutput(output, variables));
  for (const piece of pieces) {
    output.write(piece);
    await nextTick();
  }
  output.end();
  return result;
}

test('output is masked the same, however it is cut into pieces', async () => {
  const words = (minLength: number) => fc.string({ unit: fc.constantFrom('a', 'b', 'é'), minLength, maxLength: 6 });
  const property = fc.asyncProperty(
    fc.array(words(0)),
    fc.array(words(2), { minLength: 1, maxLength: 3 }),
    async (pieces, secrets) => {
      const shown = await throughMask(pieces, secrets);
      expect(shown).toBe(await throughMask([pieces.join('')], secrets));
      for (const secret of secrets) expect(shown).not.toContain(secret);
    },
  );
  await fc.assert(property);
});

test('each line of a key is masked, and what only began like one is shown', async () => {
  const shown = await throughMask(['  line-one\r\n  line-', 'two\r\nline'], ['line-one\nline-two\n']);
  expect(shown).toBe('  ***\r\n  ***\r\nline');
});
