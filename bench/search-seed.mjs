// A year of chats for the search benchmark. The server indexes a pool of sentences, and SQL combines those into messages.
import { setTimeout as pause } from 'node:timers/promises';
import { range } from './measure.mjs';
import { copyTask, withDatabase } from './seed.mjs';
import { openChat, serveStreamer } from './streamer.mjs';

const SENTENCES = 4999;
const WORDS_IN_SENTENCE = 8;
const VOCABULARY = 20_000;
const CHAT_LENGTH = 100;
const YEAR_MS = 365 * 86_400_000;
const ROWS_AT_ONCE = 50_000;

const SYLLABLES = [...'bdfgklmnprstv'].flatMap((consonant) => [...'aeiou'].map((vowel) => consonant + vowel));

/** Words are numbered from the most common, which are also the shortest. */
export function word(rank) {
  const syllable = SYLLABLES[rank % SYLLABLES.length];
  return rank < SYLLABLES.length ? `${syllable}n` : syllable + word(Math.floor(rank / SYLLABLES.length));
}

export const chineseWord = (rank) =>
  String.fromCodePoint(0x4e00 + ((rank * 7) % 2500), 0x4e00 + ((rank * 13 + Math.floor(rank / 2500) + 1) % 2500));

/** Words that are added to the messages for which a condition holds. `n` counts from the oldest message to `size`. */
const PLANTED = {
  quokka: (size) => `n % ${size / 5} = 1`,
  'parseQuollConfig src/quoll/config.ts': (size) => `n % ${size / 5} = 2`,
  鬱鬻鬢: (size) => `n % ${size / 5} = 3`,
  yesteryear: (size) => `n < ${size / 4} and n % 2 = 0`,
  heads: () => 'n % 10 = 4',
  tails: () => 'n % 10 = 5',
};

/** The same every time. Words follow Zipf's law, and a fifth of the sentences are Chinese. */
function sentences() {
  let state = 1;
  function rank() {
    state = (state * 48_271) % 2_147_483_647;
    return Math.floor(VOCABULARY ** (state / 2_147_483_647)) - 1;
  }
  return range(SENTENCES).map((index) => {
    const ranks = range(WORDS_IN_SENTENCE).map(rank);
    return index % 5 === 0 ? `${ranks.map(chineseWord).join('')}。` : `${ranks.map(word).join(' ')}.`;
  });
}

async function addPool(db, sessionId) {
  const texts = [...sentences(), ...Object.keys(PLANTED)];
  await db.query(
    `insert into messages (id, project_id, session_id, position, text, body, created_at)
    select 'pool_' || place - 1, project_id, id, last_position + place, text, '{"kind":"agent"}', now()
    from sessions, unnest($2::text[]) with ordinality as given(text, place) where id = $1`,
    [sessionId, texts],
  );
  await db.query('update sessions set last_position = last_position + $2 where id = $1', [sessionId, texts.length]);
}

/** As in src/server/search/index-keys.ts. The benchmark checks its results, so it fails if the two differ. */
const TIME_KEYS = range(4).map((level) => `(-1 - (said_at / ${2 ** 18 * 16 ** level} * 4 + ${level}))::int`);
/** They stand for the hashes, ids and numbers by which a real index never stops gaining keys. */
const KEYS_OF_ITS_OWN = range(2).map((salt) => `hashint4(n * 2 + ${salt}) & 2147483647`);

async function multiply(db, { taskId, sessionId }, size) {
  const { rows } = await db.query(`select pg_get_indexdef('search_entries_keys_index'::regclass) as create_index`);
  await db.exec(`
    create temp table pool as
      select substr(id, 6)::int as place, text, array(select key from unnest(keys) key where key >= 0) as keys
      from messages join search_entries on message_id = id where id like 'pool%';
    create index on pool (place);
    delete from messages;
    drop index search_entries_keys_index;
    update sessions set last_position = ${CHAT_LENGTH}, indexed_position = ${CHAT_LENGTH};`);
  await copyTask(db, taskId, size / CHAT_LENGTH);

  const yearAgo = Date.now() - YEAR_MS;
  const planted = Object.values(PLANTED).map((where, index) => `when ${where(size)} then ${SENTENCES + index}`);
  for (let first = 0; first < size; first += ROWS_AT_ONCE) {
    await db.exec(`
      with made as (
        select n, 'message_' || n as id, (select project_id from sessions where id = '${sessionId}'),
          n % ${CHAT_LENGTH} + 1 as position, concat_ws(' ', a.text, b.text, extra.text) as text,
          ${yearAgo} + n::bigint * ${YEAR_MS / size}::bigint as said_at, a.keys || b.keys || extra.keys as keys
        from generate_series(${first}, ${Math.min(first + ROWS_AT_ONCE, size) - 1}) n
          join pool a on a.place = (hashint4(n) & 2147483647) % ${SENTENCES}
          join pool b on b.place = (hashint4(n + ${size}) & 2147483647) % ${SENTENCES}
          left join pool extra on extra.place = case ${planted.join(' ')} end
        order by n
      ), said as (
        insert into messages (id, project_id, session_id, position, text, body, created_at)
        select id, project_id, '${sessionId}_' || n / ${CHAT_LENGTH} + 1, position, text, '{"kind":"agent"}',
          to_timestamp(said_at / 1000.0)
        from made
      )
      insert into search_entries (message_id, project_id, said_at, position, text_bytes, keys)
      select id, project_id, said_at, position, octet_length(text), keys || array[${TIME_KEYS}, ${KEYS_OF_ITS_OWN}]
      from made`);
    await db.exec('checkpoint');
  }
  await db.exec(`set maintenance_work_mem = '256MB'; ${rows[0].create_index}`);
  await db.exec('vacuum (analyze)');
}

/** A server on the embedded database, with so many messages. */
export async function serveMessages(scratch, size) {
  const program = await serveStreamer(scratch);
  const { address } = await openChat(program);
  await withDatabase(program, (db) => addPool(db, address.sessionId));
  while ((await program.api.search.messages.query({ query: 'quokka' })).isIndexing) await pause(200);
  await withDatabase(program, (db) => multiply(db, address, size));
  return program;
}
