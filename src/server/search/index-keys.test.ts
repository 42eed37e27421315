import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { findPhrases, phrasesOf } from '@/domain/search-match';
import { wordsOf } from '@/domain/search-words';
import { excerptOf } from './excerpt';
import { queryKeys, textKeys } from './index-keys';

function isInIndex(text, query, projectId = 'project') {
  const keys = new Set(textKeys('project', text));
  return queryKeys(projectId, phrasesOf(query)).every((key) => keys.has(key));
}

/** The first place of each of the query's phrases, or null if the text does not match. */
function marksIn(text, query) {
  const places = findPhrases(text, phrasesOf(query)).map(([first]) => first && text.slice(first.start, first.end));
  return places.includes(undefined) ? null : places;
}

describe('a query', () => {
  test.for([
    ['call parseConfig()', 'PARSECONFIG', ['parseConfig']],
    ['call parseconfig()', 'parseConfig', ['parseconfig']],
    ['tryParseConfigFile', 'parseconfig', ['ParseConfig']],
    ['parseConfig', 'config parse', ['Config', 'parse']],
    ['HTTPServer', 'server http', ['Server', 'HTTP']],
    ['getUserId', 'id', ['Id']],
    ['utf8 and sha256', 'utf 256', ['utf', '256']],
    ['MAX_snake_case', 'Snake_Case', ['snake_case']],
    ['in `src/a/b.ts:12`', 'A/B.TS', ['a/b.ts']],
    ['the deployment', 'deploy', ['deploy']],
    ['a **red** apple', '"red app"', ['red** app']],
    ['Straße, café, ΟΔΟΣ', 'STRASSE cafe οδοσ', ['Straße', 'café', 'ΟΔΟΣ']],
    ['ＡＰＩ', 'api', ['ＡＰＩ']],
    ['迁移数据库连接', '库', ['库']],
    ['迁移数据库连接', '数据', ['数据']],
    ['迁移数据库连接', '数据库连接，迁移', ['数据库连接', '迁移']],
    ['请修复 parseConfig的问题', '修复parseconfig', ['修复 parseConfig']],
    ['𠮷野家のサーバー', '𠮷野 サーバー', ['𠮷野', 'サーバー']],
    ["100% of it's", "%100% it's!", ['100', "it's"]],
  ])('in %j, %j marks %j', ([text, query, marks]) => {
    expect(marksIn(text, query)).toEqual(marks);
    expect(isInIndex(text, query)).toBe(true);
    expect(isInIndex(text, query, 'another project')).toBe(false);
  });

  test.for([
    ['reconfigure', 'config'],
    ['identity', 'id'],
    ['b.ts in src/a', 'src/a/b.ts'],
    ['数据和票据库', '数据库'],
    ['数，据', '数据'],
    ['only red', 'red apple'],
    ['internationalisationRules', 'internationalisationTable'],
  ])('in %j, %j marks nothing', ([text, query]) => {
    expect(marksIn(text, query)).toBeNull();
  });
});

const PIECES = [...'aAbB1 _/.\n数据库ßİıΣςéー😀𠮷Ａ½ǅ\u0301', 'parse', 'Config', 'HTTP', 'internationalisation'];
const anyText = fc.oneof(
  fc.string({ unit: fc.constantFrom(...PIECES), maxLength: 40, size: 'max' }),
  fc.string({ unit: 'binary', maxLength: 40, size: 'max' }),
);

test('any run of a text’s words finds it, in the index and in the text', () => {
  fc.assert(
    fc.property(anyText, fc.nat(), fc.nat(3), (text, from, more) => {
      const words = wordsOf(text);
      fc.pre(words.length > 0);
      const run = words.slice(from % words.length).slice(0, more + 1);
      const query = text.slice(run[0].start, run.at(-1).start + run.at(-1).written.length);
      expect(marksIn(text, query)).not.toBeNull();
      expect(isInIndex(text, query)).toBe(true);
    }),
    { numRuns: 500 },
  );
});

test('the index never hides a text that matches, and its excerpt marks whole characters', () => {
  fc.assert(
    fc.property(anyText, fc.nat(), fc.nat(30), fc.boolean(), (text, from, length, isUpper) => {
      const piece = text
        .slice(from % (text.length + 1))
        .slice(0, length)
        .toWellFormed();
      const query = isUpper ? piece.toUpperCase() : piece;
      fc.pre(Boolean(marksIn(text, query)?.length));
      expect(isInIndex(text, query)).toBe(true);
      const excerpt = excerptOf(text, findPhrases(text, phrasesOf(query)).flat());
      expect(excerpt.some(({ isMatch }) => isMatch)).toBe(true);
      expect(excerpt.filter((part) => !part.text.isWellFormed())).toEqual([]);
    }),
    { numRuns: 1000 },
  );
});
