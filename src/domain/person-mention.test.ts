import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mentionedIn, splitAtMentions } from './person-mention';

const people = ['Ana Lima', 'Ana Costa', 'Ben Okafor', 'Bo', '李明', 'J. (ops)'].map((name) => ({ id: name, name }));

test.for([
  ['@Ana Lima, look', ['Ana Lima']],
  ['@ana costa and @BEN?', ['Ana Costa', 'Ben Okafor']],
  ['@Ana, which one?', []],
  ['(@Bo) @Bob @Bo', ['Bo']],
  ['请@李明看一下', ['李明']],
  ['@J. (ops) knows', ['J. (ops)']],
  ['write to me@bo.example, install @bo/cli, and run `echo @Ben`', []],
])('%s', ([text, expected]) => {
  expect(mentionedIn(text, people)).toEqual(expected);
});

test('splitting loses nothing', () => {
  const texts = fc
    .array(fc.constantFrom('@', 'Bo', 'Ana', ' Lima', '`', ' ', '\n', '李明', 'İ'))
    .map((bits) => bits.join(''));
  fc.assert(
    fc.property(
      texts,
      (text) =>
        splitAtMentions(text, people)
          .map((part) => part.text)
          .join('') === text,
    ),
  );
});
