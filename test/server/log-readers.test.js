import { randomUUID } from 'node:crypto';
import { appendFileSync, mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import Sqlite from 'libsql';
import { describe, expect } from 'vitest';
import { LineScanner } from '@/server/usage/logs/records';
import { at, claude, codex, copySamples, gemini, jsonl, sampleTotals, tokens } from '../support/agent-logs.js';
import { Home, test } from '../support/log-home.js';
import { writeFiles } from '../support/scratch.js';
import '../support/seed.js';

const [A, B, C] = [randomUUID(), randomUUID(), randomUUID()].sort();

test.for(Object.keys(sampleTotals))('the real log of %s adds up to what its model served', (client, { home }) => {
  copySamples(home.path, [client]);
  expect(home.read().total()).toEqual(sampleTotals[client]);
  expect([home.sessions().length, home.malformed()]).toEqual([1, 0]);
});

describe('Claude Code', () => {
  const { path, childPath, reply, costState } = claude;

  test('1: a response counts at its highest, also when it grows between two imports', ({ home }) => {
    home.read({ [path(A)]: jsonl(reply(A, 'm1', 100, 1), reply(A, 'm1', 100, 30), reply(A, 'm1', 100, 2)) });
    expect(home.total()).toEqual(tokens(100, 30));
    appendFileSync(join(home.path, path(A)), jsonl(reply(A, 'm1', 100, 45)));
    expect(home.read().total()).toEqual(tokens(100, 45));
  });

  test('2: sidechains and resumed files repeat responses, which count for the original', ({ home }) => {
    const first = reply(B, 'm1', 100, 10);
    home.read({
      [path(A)]: jsonl({ ...first, sessionId: A, requestId: 'new', timestamp: at(50) }, reply(A, 'm2', 7, 7)),
      [path(C)]: jsonl(first, reply(C, 'm3', 5, 5)),
      [path(B)]: jsonl(first),
      [childPath(B)]: jsonl(reply(B, 'm1', 999, 10, { requestId: 'other', isSidechain: true }), reply(B, 'm4', 1, 1)),
      [childPath(B, 'workflows/w1/journal')]: jsonl(reply(B, 'm5', 1000, 1000)),
    });
    expect([A, B, C].map(home.total)).toEqual([tokens(7, 7), tokens(101, 11), tokens(5, 5)]);
    expect(home.sessions()).toEqual([A, B, C]);
  });

  test('2: a copy that turns up in a later import counts nothing, even with the original deleted', ({ home }) => {
    const first = reply(A, 'm1', 100, 10, { requestId: undefined });
    home.read({ [path(A)]: jsonl(first) });
    rmSync(join(home.path, path(A)));
    home.read({
      [path(B)]: jsonl({ ...first, sessionId: B }),
      [path(C)]: jsonl({ ...first, sessionId: C, uuid: 'new', forkedFrom: { sessionId: A } }),
    });
    expect([home.total(), home.sessions()]).toEqual([tokens(100, 10), [A]]);
  });

  test('3: without request ids, equal message ids in unrelated sessions are different responses', ({ home }) => {
    const bare = (id) => jsonl(reply(id, 'm1', 100, 10, { requestId: undefined }));
    expect(home.read({ [path(A)]: bare(A), [path(B)]: bare(B) }).total()).toEqual(tokens(200, 20));
  });

  test('4: a nested message counts, and of the iterations only the advisor’s', ({ home }) => {
    const nested = reply(A, 'm2', 20, 2);
    const iterations = [
      { type: 'message', input_tokens: 100, output_tokens: 10 },
      { type: 'advisor_message', model: 'claude-fable-5', input_tokens: 3000, output_tokens: 300 },
    ];
    const advised = reply(A, 'm1', 100, 10, { usage: { iterations } });
    const progress = (message) => ({ type: 'progress', sessionId: A, data: { message } });
    home.read({
      [path(A)]: jsonl(advised, advised, progress(nested), progress(reply(A, 'm3', 1, 1))),
      [childPath(A)]: jsonl(nested),
    });
    expect(home.rollups().map((row) => [row.model, row.tokens])).toEqual([
      ['claude-opus-5-5', tokens(121, 13)],
      ['claude-fable-5', tokens(3000, 300)],
    ]);
  });

  test('5: what the latest total exceeds the messages up to it by is unattributed', ({ home }) => {
    const interrupted = { type: 'user', timestamp: at(9) };
    home.read({
      [path(A)]: jsonl(
        [
          reply(A, 'm1', 100, 10),
          costState(A, 150, 15, 1),
          interrupted,
          costState(A, 400, 40, 2, 'claude-opus-5-5[1m]'),
        ],
        reply(A, 'm2', 1000, 100, { timestamp: at(20) }),
      ),
      [childPath(A)]: jsonl(reply(A, 'c1', 200, 20, { timestamp: at(5) }), reply(A, 'c2', 5, 5, { timestamp: at(30) })),
    });
    expect(home.total()).toEqual(tokens(1405, 145));
    expect(home.rollups().filter((row) => row.isUnattributed)).toMatchObject([{ tokens: tokens(100, 10) }]);
    expect(home.rollups().filter(({ cost }) => cost === null)).toMatchObject([{ tokens: tokens(1005, 105) }]);
    expect(home.cost()).toBeCloseTo(2);
  });

  test('5: a total under another model’s name, or copied into a fork, counts nothing twice', ({ home }) => {
    const lines = [reply(A, 'm1', 100, 10, { model: 'gateway' }), costState(A, 150, 15, 1)];
    home.read({ [path(A)]: jsonl(lines) });
    home.read({ [path(B)]: jsonl(lines.map((line) => ({ ...line, sessionId: B }))), [path(C)]: jsonl(lines) });
    expect(home.total()).toEqual(tokens(150, 15));
  });

  test('the title is the custom one, else the client’s, and folders may be a list', ({ home }) => {
    const titled = (id, ...titles) => jsonl(reply(id, id, 1, 1), titles);
    home.env = { CLAUDE_CONFIG_DIR: `${home.path}/one/.claude, ${home.path}/two/.claude,${home.path}/one/.claude/` };
    home.read({
      [`one/${path(A)}`]: titled(A, { customTitle: 'Mine\0' }, { aiTitle: 'Its' }),
      [`two/${path(B)}`]: titled(B, { aiTitle: 'Its' }),
      [path(C)]: titled(C),
    });
    expect(
      home
        .logs()
        .map(({ session }) => session.title)
        .sort(),
    ).toEqual(['Its', 'Mine\uFFFD']);
  });

  test('truncation and rotation lose nothing and repeat nothing', ({ home }) => {
    const lines = [reply(A, 'm1', 100, 10), reply(A, 'm2', 200, 20), costState(A, 350, 35, 3)];
    home.read({ [path(A)]: jsonl(lines) });
    expect(home.read({ [path(A)]: jsonl(lines[0]) }).total()).toEqual(tokens(350, 35));
    expect(home.read({ [path(A)]: jsonl(lines, reply(A, 'm3', 1, 1)) }).total()).toEqual(tokens(351, 36));
    renameSync(join(home.path, path(A)), join(home.path, `${path(A)}.1`));
    home.read({ [path(A)]: jsonl(reply(A, 'm4', 10, 10), costState(A, 400, 50, 4)) });
    expect(home.total()).toEqual(tokens(400, 50));
  });
});

describe('Codex', () => {
  const { path, meta, turn, count, record, event, childOf, started } = codex;
  const parent = [meta(A), turn('gpt-5'), count(1, [100, 10]), count(2, [300, 30])];
  const replay = [meta(A), turn('gpt-5'), count(11, [100, 10]), count(13, [300, 30])];

  test('1 and 2: cache is taken out of input, a repeated total is nothing, and a falling one a restart', ({ home }) => {
    home.read({
      [path(A)]: jsonl(
        [meta(A), turn('gpt-5'), count(1, [100, 10, 40], [100, 10, 40]), count(2, [100, 10, 40], [100, 10, 40])],
        [turn('gpt-5.5'), count(3, [300, 30, 50]), event(4, { type: 'token_count', info: null }), count(5, [50, 5])],
      ),
    });
    expect(home.rollups().map((row) => [row.model, row.tokens])).toEqual([
      ['gpt-5', tokens(60, 10, 40)],
      ['gpt-5.5', tokens(240, 25, 10)],
    ]);
  });

  test('3: a call counts once, whether it is logged as a record, a count or both', ({ home }) => {
    home.read({
      [path(A)]: jsonl(
        [meta(A), count(1, [100, 10], [100, 10])],
        [record(2, A, [100, 10], [200, 20]), count(3, [200, 20], [100, 10])],
        [count(4, [250, 25], [50, 5]), record(5, A, [50, 5], [250, 25])],
        [record(6, A, [1, 1], [251, 26]), record(7, A, [2, 2], [253, 28]), count(8, [253, 28])],
        [record(9, A, [7, 7], [260, 35]), record(9, A, [7, 7], [260, 35])],
      ),
    });
    expect(home.total()).toEqual(tokens(260, 35));
  });

  test('4: a fork’s own work begins at the first record that names it', ({ home }) => {
    const own = [record(20, B, [5, 5], [305, 35]), count(20, [305, 35])];
    home.read({ [path(B)]: jsonl(meta(B, { forked_from_id: A }), replay, own) });
    expect([home.total(), home.sessions(), home.logs()[0].isUncertain]).toEqual([tokens(5, 5), [B], false]);
  });

  test('4: else where its parent’s events end; children at any depth roll up', ({ home }) => {
    home.read({
      [path(A)]: jsonl(parent, count(40, [900, 90])),
      [path(B)]: jsonl(meta(B, childOf(A)), replay, count(20, [305, 35])),
      [path(C)]: jsonl(meta(C, childOf(B)), count(30, [7, 7])),
    });
    expect([home.total(), home.sessions()]).toEqual([tokens(912, 102), [A]]);
  });

  test('4: a parent that turns up later takes its replayed calls back', ({ home }) => {
    home.read({ [path(B)]: jsonl(meta(B, { forked_from_id: A }), replay.slice(1), count(20, [305, 35])) });
    expect(home.total()).toEqual(tokens(305, 35));
    expect(home.read({ [path(A)]: jsonl(parent) }).total()).toEqual(tokens(305, 35));

    // They stay the parent's once its log is gone again.
    rmSync(join(home.path, path(A)));
    appendFileSync(join(home.path, path(B)), jsonl(count(21, [306, 36])));
    expect(home.read().total()).toEqual(tokens(306, 36));
  });

  test.for([
    ['every call', []],
    ['their true figures', [count(1, [7, 0])]],
    ['its first call', [count(2, [9000, 0], [5000, 0])]],
    ['its last call', [count(1, [4000, 0], [4000, 0])]],
  ])('4: a fork counts only its own work when its parent’s log lacks %s', ([, calls], { home }) => {
    const history = [meta(A), started(10, 0), count(11, [4000, 0], [4000, 0]), count(12, [9000, 0], [5000, 0])];
    home.read({
      [path(A)]: jsonl(meta(A), calls),
      [path(B)]: jsonl(meta(B, { forked_from_id: A }), history, started(20, 20), count(21, [9300, 0], [300, 0])),
    });
    expect([home.total(B), home.logs(B)[0].isUncertain]).toEqual([tokens(300, 0), false]);
  });

  test('4: a parent’s log that shares no call with its fork leaves it uncertain', ({ home }) => {
    home.read({ [path(A)]: jsonl(meta(A)), [path(B)]: jsonl(meta(B, { forked_from_id: A }), replay) });
    expect(home.logs(B)[0].isUncertain).toBe(true);
  });

  test('4: else at the first turn that was logged as it began; otherwise it is uncertain', ({ home }) => {
    home.read({
      [path(B)]: jsonl(meta(B, { forked_from_id: A }), started(10, 0), replay, started(20, 20), count(21, [305, 35])),
      [path(C)]: jsonl(meta(C, { forked_from_id: A }), count(11, [100, 10])),
    });
    expect(home.total(B)).toEqual(tokens(5, 5));
    expect([B, C].map((id) => home.logs(id)[0].isUncertain)).toEqual([false, true]);
  });

  test('active beats archived, and archiving or compressing a log changes nothing', ({ home }) => {
    const archived = path(A, 'archived_sessions');
    const names = { '.codex/session_index.jsonl': jsonl({ id: A, thread_name: 'Named' }) };
    home.read({ [path(A)]: jsonl(parent), [archived]: jsonl(meta(A), count(1, [9999, 9])), ...names });
    expect([home.total(), home.logs()[0].session.title]).toEqual([tokens(300, 30), 'Named']);
    for (const gone of [path(A), archived]) rmSync(join(home.path, gone));
    // A zstd frame with one raw block.
    const content = Buffer.from(jsonl(parent, count(3, [301, 31])));
    const frame = Buffer.from('28b52ffd0058000000', 'hex');
    frame.writeUIntLE((content.length << 3) | 1, 6, 3);
    expect(home.read({ [`${archived}.zst`]: Buffer.concat([frame, content]) }).total()).toEqual(tokens(301, 31));
    expect(home.read({ [`${path(B)}.zst`]: 'this is no zstd frame at all' }).problems).toHaveLength(1);
  });
});

describe('Gemini CLI', () => {
  const { path, header, reply } = gemini;

  test('the last record of an id wins, also over the older file that it was copied from', ({ home }) => {
    const first = reply('g1', { input: 100, cached: 40, output: 10, thoughts: 3 });
    const second = reply('g2', { input: 5, output: 5 });
    home.read({
      [path('session-1.json')]: JSON.stringify({ ...header(A), messages: [first] }, null, 2),
      [path('session-1.jsonl')]: jsonl(header(A), first, reply('g2', { input: 50 }), second, {
        $set: { messages: [reply('g3', { input: 9 })] },
      }),
      [path(`${A}/${B}.jsonl`)]: jsonl(header(B), reply('g1', { input: 1, output: 1 })),
      [path('session-2.jsonl')]: jsonl(header(C)),
      '.gemini/tmp/shop/.project_root': '/shop',
    });
    expect([home.total(), home.sessions()]).toEqual([tokens(66, 19, 40), [A]]);
    expect(home.logs(A)[0].session.directory).toBe('/shop');
  });
});

describe('OpenCode', () => {
  test('cumulative rows are read while the database is open, and each day keeps its part', ({ home }) => {
    const folder = join(home.path, '.local/share/opencode');
    mkdirSync(folder, { recursive: true });
    const database = new Sqlite(join(folder, 'opencode.db'));
    database.exec(`
      pragma journal_mode = wal;
      create table session (id, parent_id, directory, title, model, cost, tokens_input, tokens_output, tokens_reasoning,
        tokens_cache_read, tokens_cache_write, time_updated);
      insert into session values
        ('root', null, '/shop', cast(x'41ff' as text), '{"id":"m1"}', 2, 100, 10, 3, 40, 5, ${Date.parse(at(0))}),
        ('child', 'root', '/shop', 'Child', 'not json', 0, 1, 1, 0, 0, 0, ${Date.parse(at(0))}),
        ('empty', null, '/shop', 'Empty', null, 0, 0, 0, 0, 0, 0, ${Date.parse(at(0))})`);
    expect([home.read().total(), home.sessions()]).toEqual([tokens(101, 14, 40, 5), ['root']]);
    database.exec(
      `update session set tokens_input = 150, cost = 5, time_updated = ${Date.parse(at(0, 11))} where id = 'root'`,
    );
    home.read({ '.local/share/opencode/opencode-dev.db': 'not a database' });
    database.close();
    expect(home.rollups().map(({ model, cost, tokens: { input } }) => [model, input, cost])).toEqual([
      ['m1', 100, 2],
      ['m1', 50, 3],
      ['unknown', 1, null],
    ]);
    expect(new Set(home.rollups().map(({ day }) => day)).size).toBe(2);
    expect(home.problems).toMatchObject([{ path: join(folder, 'opencode-dev.db') }]);
  });
});

describe('bad input', () => {
  test('torn, wrong and overlong lines are counted, and their neighbours still are too', ({ home }) => {
    const good = (id) => jsonl(claude.reply(A, id, 100, 10));
    const file = join(home.path, claude.path(A));
    const wrong = jsonl(claude.reply(A, 'x', -5, 1), claude.reply(A, 'y', '12', 1), claude.reply(A, 'z', 1e300, 1));
    writeFiles(home.path, { [claude.path(A)]: `\uFEFF${good('m1')}${good('torn').slice(0, 230)}\nnull\n\n${wrong}` });
    appendFileSync(file, Buffer.alloc(100 * 1024 * 1024, '{"usage"'));
    appendFileSync(file, `\n${good('m2').replace('\n', '\r\n')}${good('m3').slice(0, 230)}`);
    expect([home.read().total(), home.malformed()]).toEqual([tokens(200, 20), 6]);
  });

  test('a folder that cannot be read is reported', ({ home }) => {
    copySamples(home.path, ['gemini']);
    mkdirSync(join(home.path, '.claude'));
    writeFileSync(join(home.path, '.claude/projects'), '');
    symlinkSync(
      'loop.jsonl',
      join(home.path, gemini.path('..').replace('shop', 'project').replace('..', 'loop.jsonl')),
    );
    expect(home.read().total()).toEqual(sampleTotals.gemini);
    expect(home.problems.map(({ error }) => error.split(':')[0])).toEqual(['ENOTDIR', 'ELOOP']);
  });

  test('lines are the same wherever the chunks end', () => {
    const records = fc.array(
      fc.record({ usage: fc.string({ unit: 'grapheme' }), other: fc.nat() }, { requiredKeys: [] }),
    );
    fc.assert(
      fc.property(records, fc.integer({ min: 1, max: 40 }), (all, size) => {
        const seen = [];
        const scanner = new LineScanner(['{"usage"'], (record) => seen.push(record));
        const bytes = Buffer.from(jsonl(all));
        for (let start = 0; start < bytes.length; start += size) scanner.push(bytes.subarray(start, start + size));
        expect([scanner.end(), seen]).toEqual([0, all.filter((record) => 'usage' in record)]);
      }),
    );
  });

  test('any value in any field gives whole, finite figures or a report', ({ home }) => {
    const lines = {
      [claude.path(A)]: [claude.reply(A, 'm1', 1, 1), claude.costState(A, 5, 5, 1)],
      [codex.path(A)]: [codex.meta(A, codex.childOf(B)), codex.record(1, A, [1, 1], [1, 1]), codex.count(2, [5, 5])],
      [gemini.path('s.jsonl')]: [gemini.header(A), gemini.reply('g1', { input: 1, output: 1 })],
    };
    fc.assert(
      fc.property(fc.nat(75), fc.jsonValue({ maxDepth: 1 }), (target, junk) => {
        let field = 0;
        const spoil = (key, value) => (key && field++ === target ? junk : value);
        const files = Object.entries(lines).map(([name, own]) => [
          name,
          own.map((line) => `${JSON.stringify(line, spoil)}\n`).join(''),
        ]);
        const read = new Home(home.path).read(Object.fromEntries(files));
        expect(read.problems).toEqual([]);
        expect(Object.values(read.total()).every((count) => Number.isSafeInteger(count) && count >= 0)).toBe(true);
        for (const { day } of read.rollups()) expect(day).toMatch(/^\d{4}-\d\d-\d\d$/);
      }),
    );
  });
});
