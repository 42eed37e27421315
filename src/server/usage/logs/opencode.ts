import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type Sqlite from 'libsql';
import { findFiles } from './files';
import { markOf } from './marks';
import { blankReading, type LogReader, type Reading, UNKNOWN_MODEL } from './reader';
import { costOf, countOf, type Fields, textOf, timeOf } from './values';

const BUSY_MS = 2000;
const TEXT_COLUMNS = ['id', 'parent_id', 'directory', 'title'];
const TOKEN_COLUMNS = ['input', 'output', 'reasoning', 'cache_read', 'cache_write'].map((kind) => `tokens_${kind}`);
const NUMBER_COLUMNS = [...TOKEN_COLUMNS, 'cost', 'time_updated', 'time_created'];

interface Row {
  path: string;
  changedAt: number;
  fields: Fields;
}

export const opencodeReader: LogReader = {
  client: 'opencode',

  homes: ({ XDG_DATA_HOME }, userHome) => [join(XDG_DATA_HOME || join(userHome, '.local/share'), 'opencode')],

  list(homes, report) {
    const found = homes
      .flatMap((home) => findFiles(home, /^opencode.*\.db$/, report, 0))
      .flatMap(({ path, changedAt }): Row[] => {
        try {
          return selectSessions(path).map((fields) => ({ path, changedAt, fields }));
        } catch (error) {
          report(path, error);
          return [];
        }
      });
    // Each release channel has its own database, and may have begun as a copy of another.
    found.sort((a, b) => Number(a.fields.time_updated) - Number(b.fields.time_updated));
    const rows = new Map(found.map((row) => [String(row.fields.id), row]));
    return [...rows].map(([key, { path, changedAt, fields }]) => ({
      key,
      path,
      stamp: `${markOf(JSON.stringify(fields))}`,
      read: () => readSession(key, fields, rows, changedAt),
    }));
  },
};

/** Text is selected as bytes: libsql aborts the whole process on text that is not UTF-8. */
function selectSessions(path: string) {
  // Loaded here, so that those without OpenCode never load it.
  const Database: typeof Sqlite = createRequire(import.meta.url)('libsql');
  const database = new Database(`${pathToFileURL(path)}?mode=ro`, { timeout: BUSY_MS });
  try {
    // A sandboxed agent can write this file, and a query of its making might never end.
    const computed = database.prepare("select 1 from sqlite_master where lower(name) = 'session' and rootpage = 0");
    if (computed.all().length > 0) throw new Error('Its sessions are not in a plain table.');
    // Its columns differ from release to release.
    const columns = database.prepare("select name from pragma_table_info('session')").all() as { name: string }[];
    const present = new Set(columns.map(({ name }) => name));
    if (!TOKEN_COLUMNS.some((name) => present.has(name)))
      throw new Error('Its sessions have no token counts. A newer OpenCode adds them.');
    const column = (name: string) => (present.has(name) ? name : 'null');
    const model = `iif(json_valid(${column('model')}), json_extract(${column('model')}, '$.id'), null)`;
    const texts = TEXT_COLUMNS.map((name) => `cast(${column(name)} as blob) as ${name}`);
    const numbers = NUMBER_COLUMNS.map((name) => `${column(name)} + 0.0 as ${name}`);
    const rows = database.prepare(
      `select ${[...texts, ...numbers]}, cast(${model} as blob) as model from session where id is not null`,
    );
    const decode = (value: unknown) =>
      typeof value === 'object' && value !== null ? new TextDecoder().decode(value as ArrayBuffer) : value;
    return rows
      .all()
      .map(
        (row): Fields => Object.fromEntries(Object.entries(row as Fields).map(([key, cell]) => [key, decode(cell)])),
      );
  } finally {
    database.close();
  }
}

function readSession(id: string, row: Fields, rows: Map<string, Row>, changedAt: number): Reading {
  const ancestry = [id];
  let parentId = textOf(row.parent_id);
  while (parentId && !ancestry.includes(parentId)) {
    ancestry.push(parentId);
    parentId = textOf(rows.get(parentId)?.fields.parent_id);
  }
  const tokens = {
    input: countOf(row.tokens_input),
    cacheWrite: countOf(row.tokens_cache_write),
    cacheRead: countOf(row.tokens_cache_read),
    output: countOf(row.tokens_output) + countOf(row.tokens_reasoning),
  };
  const at = timeOf(row.time_updated) ?? timeOf(row.time_created) ?? changedAt;
  const models = [{ model: textOf(row.model) ?? UNKNOWN_MODEL, tokens, cost: costOf(row.cost) }];
  const isChild = ancestry.length > 1;
  return {
    ...blankReading(),
    sessionId: ancestry.at(-1) ?? id,
    isChild,
    subagents: Number(isChild),
    title: textOf(row.title) ?? null,
    directory: textOf(row.directory) ?? null,
    // The mark changes with the total. The previous total is then sealed, so its tokens keep their day and model.
    statement: {
      at,
      models,
      marks: [markOf(JSON.stringify([id, at, models]))],
      isItemised: false,
      includes: () => true,
    },
  };
}
