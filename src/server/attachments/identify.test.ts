import fc from 'fast-check';
import { expect, test } from 'vitest';
import { identify } from './identify';

const png = Buffer.from('89504e470d0a1a0a0000', 'hex');
const binary = 'application/octet-stream';

test.each([
  ['shot.PNG', png, 'image/png', 'shot.PNG', null],
  ['Screenshot 10.13.38', png, 'image/png', 'Screenshot_10.13.38.png', null],
  ['shot.jpg', png, binary, 'shot.jpg.png', null],
  ['shot.png', Buffer.from('<html>'), 'text/plain', 'shot.png.txt', '<html>'],
  ['report.pdf', Buffer.from([0, 1]), binary, 'report.pdf.bin', null],
  ['report.pdf', Buffer.from('%PDF-1.7'), 'application/pdf', 'report.pdf', null],
  ['笔记.md', Buffer.from('\ufeff你好'), 'text/plain', 'file.md', '你好'],
  ['windows.csv', Buffer.from('\ufeffcafé', 'utf16le'), 'text/plain', 'windows.csv', 'café'],
  ['unmarked.csv', Buffer.from('café', 'latin1'), binary, 'unmarked.csv', null],
])('%s is known by its content (%#)', (name, content, mediaType, fileName, text) => {
  expect(identify(name, content)).toEqual({ mediaType, fileName, text });
});

test('any name gives one plain part of a path', () => {
  const names = fc.string({ unit: fc.constantFrom(...'./\\-_ aZ9%"\n好'), minLength: 1, maxLength: 255 });
  const isPlain = (name: string) => /^[a-z\d][\w.-]{0,99}$/i.test(identify(name, png).fileName);
  fc.assert(fc.property(names, isPlain), { seed: 1 });
});
