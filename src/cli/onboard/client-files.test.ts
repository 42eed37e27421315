import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { expect, test } from 'vitest';
import type { Client } from '@/domain/observed';
import { clientFiles } from './client-files';

const filesOf = (client: Client, program = '/opt/taskproof.js') =>
  clientFiles(client, '/nowhere', (...words) => ['node', program, ...words, '--data-dir', '/my data']);
const fileOf = (client: Client, program?: string, index = 0) => ({
  add: (text: string) => filesOf(client, program)[index]?.add(text) ?? '',
  remove: (text: string) => filesOf(client, program)[index]?.remove(text),
});

const gap = fc.constantFrom('', ' ', '\n  ', '\r\n\t', ' // a, "b" }\n', ' /* c, ] */ ');
const wrap = (open: string, items: fc.Arbitrary<string[]>, close: string) =>
  fc.tuple(gap, items, gap, gap).map(([a, all, b, c]) => open + a + all.join(`${b},${c}`) + b + close);
const object = (members: Record<string, fc.Arbitrary<string>>) =>
  wrap(
    '{',
    fc
      .record(members, { requiredKeys: [] })
      .map((chosen) => Object.entries(chosen).map(([key, value]) => `"${key}": ${value}`)),
    '}',
  );
const theirs = fc.constant('{"hooks": [{"command": "mine"}]}');
const settings = object({
  theme: fc.constant('"// no comment"'),
  mcpServers: object({ other: theirs }),
  hooks: object({ BeforeAgent: wrap('[', fc.array(theirs, { maxLength: 2 }), ']'), Other: fc.constant('[1]') }),
});

const commentsIn = (text: string) => text.match(/\/\/ a, "b" }|\/\* c, ] \*\//g);
const withoutEmpty = (text: string) =>
  JSON.stringify(parse(text), (key, value) =>
    key && /^[[\]{}]+$/.test(JSON.stringify(value).replace(/"\w+":/g, '')) ? undefined : value,
  );

test('adding to JSON keeps every character, is idempotent, and can be taken out again', () => {
  const file = fileOf('gemini');
  fc.assert(
    fc.property(settings, (original) => {
      const added = file.add(original);
      expect([...added].reduce((matched, next) => matched + Number(original[matched] === next), 0)).toBe(
        original.length,
      );
      expect(parse(added).mcpServers.taskproof.args).toContain('mcp');
      expect(file.add(added)).toBe(added);
      const moved = fileOf('gemini', '/new/taskproof.js').add(added);
      expect(moved).not.toContain('/opt/');
      const removed = file.remove(moved) ?? '';
      expect([withoutEmpty(removed), commentsIn(removed)]).toEqual([withoutEmpty(original), commentsIn(original)]);
    }),
  );
});

test.for([
  ['{"a": ', 'Line 1 is not valid JSON'],
  ['[]', 'not hold a JSON object'],
  ['{"mcpServers": []}', 'mcpServers is not an object'],
  ['{"hooks": {"BeforeAgent": {}}}', 'is not a list'],
  ['{"hooks": {}, "hooks": {}}', 'twice'],
  ['{"mcpServers": {"taskproof": {"url": "x"}}}', 'already has another'],
])('%s is refused', ([text = '', why]) => {
  expect(() => fileOf('gemini').add(text)).toThrow(why);
});

test('TOML gets a table at its end, and what a person adds after that stays', () => {
  const file = fileOf('codex');
  for (const original of ['', 'a = 1', '# Mine\r\n[mcp_servers.other]\r\ncommand = "x"\r\n']) {
    const added = file.add(original);
    expect(parseToml(added)).toMatchObject({ mcp_servers: { taskproof: { command: 'node' } } });
    expect([file.add(added), file.remove(added)]).toEqual([added, original]);
  }
  const later = '\n# About this\n[later]\nb = 2\n';
  expect(file.remove(`${file.add('a = 1\n')}enabled = false\n${later}`)).toBe(`a = 1\n\n${later}`);
  expect(() => file.add('mcp_servers = { other = { command = "x" } }')).toThrow('inline table');
  expect(() => file.add('a = ')).toThrow('Line 1');
});

test('what a person added to our server survives a move of the program', () => {
  const json = fileOf('claude').add('').replace('"command"', '"env": {"A": "1"}, "command"');
  const toml = `${fileOf('codex').add('')}enabled = false\n[mcp_servers.taskproof.env]\nA = "1"\n`;
  expect([fileOf('claude').add(json), fileOf('codex').add(toml)]).toEqual([json, toml]);
  const kept = { env: { A: '1' }, args: expect.arrayContaining(['/new/taskproof.js']) };
  expect(parse(fileOf('claude', '/new/taskproof.js').add(json)).mcpServers.taskproof).toMatchObject(kept);
  expect(parseToml(fileOf('codex', '/new/taskproof.js').add(toml))).toMatchObject({
    mcp_servers: { taskproof: { ...kept, enabled: false } },
  });
});

test('OpenCode’s other file gets nothing, and is cleaned by an undo', () => {
  const [used, other] = [0, 1].map((index) => fileOf('opencode', undefined, index));
  expect([other?.add('{"a": 1}'), other?.remove(used?.add('{"a": 1}') ?? '')]).toEqual(['{"a": 1}', '{"a": 1}']);
});
