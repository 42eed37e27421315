import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mentionedImages, referenceInAddress, referenceInCode, splitProse } from './file-reference';

const referencesIn = (prose: string) => splitProse(prose).flatMap(({ reference }) => reference ?? []);

const name = fc.stringMatching(/^[a-z_][\wé-]{0,8}$/);
const path = fc
  .tuple(fc.constantFrom('', '/', './', '../'), fc.array(name, { minLength: 1 }), fc.constantFrom('ts', 'test.py', 'c'))
  .map(([start, names, extension]) => `${start}${names.join('/')}.${extension}`);
const line = fc.integer({ min: 1, max: 99_999 });
const notation = fc.constantFrom(':N', ':N:7', ':N-99', '#LN', '#LN-L99', '#LNC7');

test('a path and its line are read back from prose, inline code and a link', () => {
  const around = fc.constantFrom('X', 'See X.', '(X)', 'in X, and', '"X": here', '请看X。', 'a\nX\nb');
  fc.assert(
    fc.property(path, line, notation, around, (path, line, notation, around) => {
      fc.pre(!around.startsWith('请') || /^\w/.test(path));
      const written = path + notation.replace('N', String(line));
      expect(splitProse(around.replace('X', written)).filter(({ reference }) => reference)).toEqual([
        { text: written, reference: { path, line } },
      ]);
      expect(referenceInCode(written)).toEqual({ path, line });
      expect(referenceInAddress(encodeURI(written))).toEqual({ path, line });
    }),
  );
});

test('cutting prose at its references loses and adds nothing', () => {
  const piece = fc.oneof(
    fc.constantFrom('a.ts', ':', '#L', '12', '/', ' ', '-', '.', '看'),
    fc.string({ unit: 'binary' }),
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 30 }), (pieces) => {
      const prose = pieces.join('');
      expect(splitProse(prose).reduce((joined, { text }) => joined + text, '')).toBe(prose);
    }),
  );
});

test.each([
  'localhost:3000',
  '12:30',
  '12:30:45.120',
  '127.0.0.1:8080',
  'example.com:443',
  'db.internal:5432',
  'https://example.com/app.js:12',
  'localhost:3000/app.js:12',
  'docker.io/library/node:20',
  'v1.2.3:4',
  '2026/12/31:10',
  'git@github.com:12/repo',
  'a.ts:0',
  'a.ts:12px',
  'src/a.ts',
])('%s is not a link', (text) => {
  expect([referencesIn(`At ${text} now`), referenceInCode(text)]).toEqual([[], null]);
});

test('names without an extension, and a framework’s brackets, are files too', () => {
  expect(referencesIn('Makefile:3 and .gitignore:1').map(({ path }) => path)).toEqual(['Makefile', '.gitignore']);
  expect(referenceInCode('app/(main)/[id]/page.tsx:4')).toEqual({ path: 'app/(main)/[id]/page.tsx', line: 4 });
});

test('an address is a file only if it names no host', () => {
  const elsewhere = ['https://a.test/a.png', '//a.test/a.png', '%2F/a.test/a.png', 'file://a.test/a.png', 'data:,a'];
  for (const address of [...elsewhere, 'javascript:alert(1)', 'localhost:3000', '#top', 'src/', '']) {
    expect(referenceInAddress(address), address).toBeNull();
  }
  expect(referenceInAddress('file:///work/my%20notes.md#intro')).toEqual({ path: '/work/my notes.md', line: null });
  expect(referenceInAddress('100%.md')).toEqual({ path: '100%.md', line: null });
});

test('a reply’s images are listed once, unless it shows them itself', () => {
  const reply = '`a.png`, [b](out/b.svg), `a.png`, `c.png` ![c](c.png), [d](https://a.test/d.png) and `e.ts:1`';
  expect(mentionedImages(reply)).toEqual(['a.png', 'out/b.svg']);
});
