import { expect, test } from 'vitest';
import { TokenCipher } from './token-cipher';

const place = { forgeId: 'forge_1', url: 'https://git.example.com', userId: null };

function keyFileWith(text) {
  return {
    path: 'the.key',
    read: async () => text,
    write: async (written) => {
      text = written;
    },
  };
}

test('tokens that are stored at once share one new key, whose copy serves however an editor saved it', async () => {
  const file = keyFileWith(null);
  const cipher = new TokenCipher(file);
  const stored = await Promise.all(['one', 'two'].map((token) => cipher.encrypt(token, place)));
  const copy = new TokenCipher(keyFileWith(`\uFEFF${(await file.read()).trim().toUpperCase()}\r\n`));
  expect(await Promise.all(stored.map((each) => copy.decrypt(each, place)))).toEqual(['one', 'two']);
  expect(await new TokenCipher(keyFileWith('0'.repeat(64))).decrypt(stored[0], place)).toBeNull();
});

test('a damaged key is named, and not written over', async () => {
  const file = keyFileWith('abc');
  await expect(new TokenCipher(file).encrypt('one', place)).rejects.toThrow('the.key, is damaged');
  expect(await file.read()).toBe('abc');
});
