import { readdirSync, readFileSync } from 'node:fs';
import { parseAst } from 'vite';
import { describe, expect, test } from 'vitest';
import { languages } from '../languages';
import { tables } from './zh/tables';

function* nodesIn(value) {
  if (!value || typeof value !== 'object') return;
  if (value.type) yield value;
  for (const inner of Object.values(value)) yield* nodesIn(inner);
}

const sources = readdirSync('src', { recursive: true, encoding: 'utf8' })
  .filter((path) => /^(domain|host|server)\/.*(?<!\.test)\.ts$/.test(path))
  .map((path) => ({ path, text: readFileSync(`src/${path}`, 'utf8') }))
  .filter(({ text }) => /phrase`|AppError/.test(text))
  .map(({ path, text }) => ({ path, nodes: [...nodesIn(parseAst(text, { lang: 'ts' }))] }));

const keys = new Set(
  sources
    .flatMap(({ nodes }) => nodes)
    .filter(({ type, tag }) => type === 'TaggedTemplateExpression' && tag.name === 'phrase')
    .map(({ quasi }) => quasi.quasis.map(({ value }) => value.cooked))
    .map((parts) => parts.reduce((key, part, index) => `${key}{${index - 1}}${part}`)),
);

test('an error that a person can meet in the app is a phrase', () => {
  const onlyForAgentsAndTerminals = [
    /^server\/(backup|db)\//,
    /^server\/(data-folder|api\/(listener|sockets|json-size|mcp\/routes))\.ts/,
    /^server\/(proof\/(agent-|external-evidence)|sessions\/agent-commands|observed\/outside-records)/,
    /^server\/(runs\/(coordinat|node-questions)|forges\/webhook)/,
    /^(server\/(main|runners\/runner-gate)|host\/(remote\/server-operations|runner\/server-link))\.ts/,
  ];
  const isPlainError = ({ type, callee, arguments: given }) =>
    type === 'NewExpression' && callee.name === 'AppError' && ['Literal', 'TemplateLiteral'].includes(given[1].type);
  const paths = sources.filter(({ nodes }) => nodes.some(isPlainError)).map(({ path }) => path);
  expect(paths).toContain('server/data-folder.ts');
  expect(paths.filter((path) => !onlyForAgentsAndTerminals.some((pattern) => pattern.test(path)))).toEqual([]);
});

describe.each(Object.keys(languages).filter((code) => code !== 'en'))('the phrases in %s', async (code) => {
  const translated = await languages[code].loadPhrases();

  test('are those of the server, and no others', () => {
    const missing = [...keys].filter((key) => !(key in translated));
    const extra = Object.keys(translated).filter((key) => !keys.has(key) && !(key in tables));
    expect({ missing, extra }).toEqual({ missing: [], extra: [] });
  });

  test('show every value', () => {
    const placeholders = (text) => String([...new Set(text.match(/\{\w+\}/g))].sort());
    expect(Object.entries(translated).filter(([key, text]) => placeholders(key) !== placeholders(text))).toEqual([]);
  });
});
