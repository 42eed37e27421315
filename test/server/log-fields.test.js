// Logs that lack fields: older clients, gateways and interrupted replies all write them.
import { randomUUID } from 'node:crypto';
import { appendFileSync, mkdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'libsql';
import { expect } from 'vitest';
import { at, claude, codex, gemini, jsonl, tokens } from '../support/agent-logs.js';
import { test } from '../support/log-home.js';

const [A, B] = [randomUUID(), randomUUID()];

const without = (fields, ...records) =>
  records
    .flat()
    .map((record) => `${JSON.stringify(record, (key, value) => (fields.includes(key) ? undefined : value))}\n`)
    .join('');

const logs = {
  claude: {
    path: claude.path(A),
    lines: [claude.reply(A, 'm1', 100, 10), claude.reply(A, 'm2', 200, 20, { timestamp: at(2) })],
    fields: ['type', 'uuid', 'timestamp', 'sessionId', 'requestId', 'cwd', 'id', 'model'],
  },
  codex: {
    path: codex.path(A),
    lines: [
      ...[codex.meta(A), codex.turn('gpt-5'), codex.record(1, A, [100, 10], [100, 10])],
      ...[codex.count(1, [100, 10], [100, 10]), codex.count(2, [300, 30], [200, 20])],
    ],
    fields: ['timestamp', 'id', 'cwd', 'model', 'thread_id', 'response_id', 'thread_token_usage', 'last_token_usage'],
  },
  gemini: {
    path: gemini.path('a.jsonl'),
    lines: [
      ...[gemini.header(A), gemini.reply('g1', { input: 100, output: 10 })],
      { ...gemini.reply('g2', { input: 200, output: 20 }), timestamp: at(2) },
    ],
    fields: ['sessionId', 'startTime', 'id', 'type', 'timestamp', 'model'],
  },
};

test.for(Object.keys(logs))('%s counts the same without any one or two fields, or all of them', (client, { home }) => {
  const { path, lines, fields } = logs[client];
  const file = join(home.path, path);
  for (const lacking of [fields, ...fields.flatMap((one, index) => fields.slice(index).map((other) => [one, other]))]) {
    home.counted.clear();
    home.read({ [path]: '' }).read({ [path]: without(lacking, lines.slice(0, -1)) });
    appendFileSync(file, without(lacking, lines.at(-1)));
    // The file's own time must name no response.
    utimesSync(file, new Date(at(0)), new Date(at(0)));
    expect([lacking, home.read().total(), home.malformed(), home.sessions().length]).toEqual([
      lacking,
      tokens(300, 30),
      0,
      1,
    ]);
  }
});

test('Claude Code: a response’s lines fill each other’s gaps', ({ home }) => {
  const { reply } = claude;
  const cache_creation = { ephemeral_5m_input_tokens: 30, ephemeral_1h_input_tokens: 20 };
  home.read({
    [claude.path(A)]:
      without(['model'], reply(A, 'm1', 100, 1, { usage: { cache_creation } })) +
      without(['input_tokens'], reply(A, 'm1', 100, 40)) +
      without(['id'], reply(A, 'm2', 7, 1), reply(A, 'm2', 7, 5)),
  });
  expect(home.rollups()).toMatchObject([
    { model: 'claude-opus-5-5', tokens: tokens(107, 45, 0, 50), longCacheWrite: 20 },
  ]);
});

test('Codex: a total that is missing, empty or partial is no restart', ({ home }) => {
  const { meta, count, event } = codex;
  home.read({
    [codex.path(A)]:
      jsonl(meta(A), count(1, [100, 10, 40])) +
      without(['total_token_usage'], count(2, [200, 20, 40], [100, 10])) +
      jsonl(event(3, { type: 'token_count', info: { total_token_usage: {}, last_token_usage: {} } })) +
      without(['cached_input_tokens'], count(4, [300, 30, 40])) +
      without(['output_tokens'], count(5, [301, 30, 40])),
  });
  expect(home.total()).toEqual(tokens(261, 30, 40));
});

test('Codex: a fork whose first line is torn is not taken for its parent', ({ home }) => {
  const { meta, count, started } = codex;
  const rest = jsonl(meta(A), count(11, [100, 10]), started(20, 20), count(21, [105, 15]));
  home.read({ [codex.path(B)]: `${jsonl(meta(B, { forked_from_id: A })).slice(0, 70)}\n${rest}` });
  expect([home.total(), home.sessions(), home.malformed()]).toEqual([tokens(5, 5), [B], 1]);
});

test('Gemini CLI: a reply’s last record keeps what it lacks', ({ home }) => {
  const { path, header, reply } = gemini;
  const first = reply('g1', { input: 100, cached: 40, output: 1 });
  home.read({
    [path('a.jsonl')]: jsonl(header(A), first) + without(['model'], reply('g1', { output: 9 }), reply('g1', {})),
  });
  expect(home.rollups()).toMatchObject([{ model: 'gemini-2.5-pro', tokens: tokens(60, 9, 40) }]);
});

test('OpenCode: missing columns and times are no fault, but a table without counts is reported', ({ home }) => {
  const folder = join(home.path, '.local/share/opencode');
  mkdirSync(folder, { recursive: true });
  for (const [name, statements] of Object.entries({
    'opencode.db': `
      create table session (id, tokens_input, tokens_output, time_created, time_updated);
      insert into session values ('a', 100, null, ${Date.parse(at(0))}, null), ('b', 1, 1, null, null)`,
    'opencode-old.db': 'create table session (id, title)',
  })) {
    const database = new Sqlite(join(folder, name));
    database.exec(statements);
    database.close();
  }
  expect([home.read().total(), home.sessions()]).toEqual([tokens(101, 1), ['a', 'b']]);
  expect(home.logs('a')[0].session.startedAt).toBe(Date.parse(at(0)));
  expect(home.problems).toMatchObject([{ error: expect.stringContaining('no token counts') }]);
});
