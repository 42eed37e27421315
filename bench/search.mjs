// The first page of a search of 1,000,000 messages, beside the same search of 10,000.
import { inTurns, row, time } from './measure.mjs';
import { chineseWord, serveMessages, word } from './search-seed.mjs';

/** A smaller size, a multiple of 100, saves time while working on search. */
const LARGE = Number(process.env.SEARCH_MESSAGES ?? 1_000_000);
const SMALL = 10_000;
const ROUNDS = 41;
const PAGE = 20;

/** Each with the number of results that it must give at both sizes. */
const SEARCHES = [
  ['a rare word', 'quokka', 5],
  ['a word in half of them', word(0), PAGE],
  ['a word in 1 of 200', word(250), PAGE],
  ['two common words', `${word(5)} ${word(9)}`, PAGE],
  ['a rare word and a path', 'quollconfig quoll/config.ts', 5],
  ['one Chinese character', chineseWord(0)[0], PAGE],
  ['a common Chinese word', chineseWord(1), PAGE],
  ['a rare Chinese word', '鬱鬻鬢', 5],
  ['no match', 'wombat', 0],
  ['a common word and one that nobody said', `${word(0)} wombat`, 0],
  ['a word that was common only long ago', 'yesteryear', PAGE],
  ['two words, each in a tenth, that never meet', 'heads tails', 0],
];

async function searchFor(program, query, expected) {
  const { items, next, isIndexing } = await program.api.search.messages.query({ query });
  const times = items.map(({ createdAt }) => createdAt);
  const isNewestFirst = times.every((each, index) => index === 0 || each <= times[index - 1]);
  if (items.length !== expected || (next !== null) !== (expected === PAGE) || isIndexing || !isNewestFirst)
    throw new Error(`"${query}" gave ${items.length} results, and not ${expected} in order from a complete index.`);
}

export default async function measure(scratch) {
  // One after the other: seeding holds up this process, and a server would drop its connection meanwhile.
  const servers = [await serveMessages(scratch, LARGE), await serveMessages(scratch, SMALL)];
  const rows = [];
  for (const [name, query, expected] of SEARCHES) {
    const sides = servers.map((program) => () => time(() => searchFor(program, query, expected)));
    const [large, small] = await inTurns(ROUNDS, ...sides);
    const work = `Searching ${LARGE.toLocaleString('en')} messages: ${name}`;
    rows.push(row(work, large, [SMALL.toLocaleString('en'), small], 3));
  }
  return rows;
}
