import { randomUUID } from 'node:crypto';
import { appendFileSync, readdirSync, renameSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect } from 'vitest';
import { at, claude, codex, gemini, jsonl, tokens } from '../support/agent-logs.js';
import { Home, test } from '../support/log-home.js';
import { writeFiles } from '../support/scratch.js';
import '../support/seed.js';

const [A, B] = [randomUUID(), randomUUID()];
const TORN = '{"type":"token_count","input_tokens":1,"tokens":\n';

/** For each client, its files, and the lines that one step of a session adds to one of them. */
const sessions = {
  claude: {
    starts: { [claude.path(A)]: '', [claude.childPath(A)]: '' },
    linesOf: ({ id, output, kind }, step) => [
      claude.reply(A, `m${id}`, kind === 0 ? undefined : 10, output, { timestamp: at(step * 400) }),
      kind === 1 ? [{ type: 'user', timestamp: at(step * 400 + 1), text: '汉字' }] : [],
      kind <= 2 ? [claude.costState(A, 100 * step, 1000 * step, step), { aiTitle: `Step ${step}` }] : [],
    ],
  },
  codex: {
    starts: { [codex.path(A)]: jsonl(codex.meta(A)), [codex.path(B)]: jsonl(codex.meta(B)) },
    linesOf: ({ id, output, kind }, step) => [
      codex.turn(`model-${id}`),
      kind <= 1 ? codex.record(step * 400, A, [100, output], [100 * step, 1000 * step]) : [],
      kind >= 1 ? codex.count(step * 400, [100 * step, 1000 * step], kind === 2 ? undefined : [100, output]) : [],
    ],
  },
  gemini: {
    starts: { [gemini.path('a.jsonl')]: jsonl(gemini.header(A)), [gemini.path('b.jsonl')]: jsonl(gemini.header(B)) },
    linesOf: ({ id, output, kind }) => [
      gemini.reply(kind === 0 ? undefined : `g${id}`, { input: kind === 1 ? undefined : 10, output }),
    ],
  },
};

const steps = fc.array(fc.record({ file: fc.nat(1), id: fc.nat(5), output: fc.nat(1000), kind: fc.nat(4) }), {
  minLength: 1,
  maxLength: 12,
});
const appends = fc.array(fc.tuple(fc.nat(1), fc.integer({ min: 1, max: 1200 })), { minLength: 1, maxLength: 6 });

test.for(Object.keys(sessions))(
  'any split of %s’s logs into appends gives what one reading does',
  (client, { home }) => {
    const { starts, linesOf } = sessions[client];
    const paths = Object.keys(starts);
    const outcome = (read) => [read.total(), read.cost().toFixed(6), read.malformed(), read.sessions()];
    fc.assert(
      fc.property(steps, appends, (all, pieces) => {
        const texts = Object.values(starts);
        for (const [index, step] of all.entries())
          texts[step.file] += jsonl(...linesOf(step, index + 1)) + (step.kind === 4 ? TORN : '');
        const unwritten = texts.map((text) => Buffer.from(text));
        const growing = new Home(home.path).read(Object.fromEntries(paths.map((path) => [path, ''])));
        for (const [file, bytes] of [...pieces, [0, Infinity], [1, Infinity]]) {
          appendFileSync(join(home.path, paths[file]), unwritten[file].subarray(0, bytes));
          unwritten[file] = unwritten[file].subarray(bytes);
          growing.read();
        }
        const whole = new Home(home.path).read();
        expect(outcome(growing)).toEqual(outcome(whole));
        expect(growing.rollups()).toEqual(expect.arrayContaining(whole.rollups()));
      }),
      { numRuns: 40 },
    );
  },
);

const padding = jsonl({ type: 'user', text: 'x'.repeat(5000) });
const reply = (id, input) => jsonl(claude.reply(A, id, input, 0, { uuid: id }));

test.for([
  ['claude', claude.path(A), '', (step, input) => reply(`m${step}`, input)],
  ['codex', codex.path(A), jsonl(codex.meta(A)), (step, input) => jsonl(codex.count(step, [step, 0], [input, 0]))],
  [
    'gemini',
    gemini.path('a.jsonl'),
    jsonl(gemini.header(A)),
    (step, input) => jsonl(gemini.reply(`g${step}`, { input })),
  ],
])('a log of %s that grew is read only from where it ended', ([, path, head, lineOf], { home }) => {
  home.read({ [path]: head + padding + lineOf(1, 100) + padding });
  // Only a reading from the start would see the changed count.
  home.read({ [path]: head + padding + lineOf(1, 900) + padding + lineOf(2, 5) });
  expect(home.total()).toEqual(tokens(105, 0));
});

const [before, after] = [100, 900].map((input) => padding + reply('m1', input) + padding);
const spoilCheckpoints = (home, spoil) => {
  for (const name of readdirSync(home.checkpointFolder)) spoil(join(home.checkpointFolder, name));
};

test.for(
  Object.entries({
    'has another start': (file) => writeFileSync(file, after.replace('x', 'y') + padding),
    'has another end': (file) => writeFileSync(file, after.replace(/x"/g, 'y"') + padding),
    'was cut short': (file) => writeFileSync(file, padding + reply('m1', 900)),
    'was replaced': (file) => {
      writeFileSync(`${file}.new`, after + padding);
      renameSync(`${file}.new`, file);
    },
    'has a torn checkpoint': (file, home) => {
      writeFileSync(file, after + padding);
      spoilCheckpoints(home, (path) => truncateSync(path, 100));
    },
    'has lost its checkpoint': (file, home) => {
      writeFileSync(file, after + padding);
      spoilCheckpoints(home, rmSync);
    },
  }),
)('a log that %s is read from its start', ([, change], { home }) => {
  home.read({ [claude.path(A)]: before });
  change(join(home.path, claude.path(A)), home);
  expect([home.read().total(), home.malformed()]).toEqual([tokens(900, 0), 0]);
});

test('a checkpoint goes with its log', ({ home }) => {
  writeFiles(home.path, { [claude.path(A)]: before, [claude.path(B)]: before });
  expect(readdirSync(home.read().checkpointFolder)).toHaveLength(2);
  rmSync(join(home.path, claude.path(B)));
  expect(readdirSync(home.read().checkpointFolder)).toHaveLength(1);
});
