import { constants, copyFile, mkdtemp, realpath, rm, stat } from 'node:fs/promises';
import { homedir, tmpdir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { AppError, messageOf } from '@/domain/error';
import { joinPhrases, type Phrase, phrase } from '@/domain/phrase';
import { storableText } from '@/domain/storable';
import type { Json } from '@/domain/workflow';

export type Row = Record<string, Json>;

export interface KandevTables {
  workflows: Row[];
  steps: Row[];
  templates: Row[];
}

/**
 * Reads a private copy. Even a read-only connection makes files beside a database that has a write-ahead log, and an
 * immutable one would miss what is in that log.
 */
export async function readKandevTables(typed: string): Promise<KandevTables> {
  const path = typed.replace(/^~(?=$|\/)/, homedir());
  const refuse = (why: Phrase) => new AppError('validation', joinPhrases([typed, why]));
  if (!isAbsolute(path))
    throw refuse(phrase`is not an absolute path. Give the full path of the database on the server.`);
  const found = await stat(path).catch(() => null);
  if (!found) throw refuse(phrase`does not exist on the server. Give the path of Kandev’s SQLite file.`);
  if (!found.isFile()) throw refuse(phrase`is not a file. Give the path of Kandev’s SQLite file.`);

  const { default: Database } = await import('libsql');
  const folder = await mkdtemp(join(tmpdir(), 'taskproof-kandev-'));
  try {
    const copy = join(folder, 'copy.db');
    await copyDatabase(await realpath(path), copy);
    if ((await stat(path)).mtimeMs !== found.mtimeMs) {
      throw new AppError(
        'conflict',
        phrase`${typed} changed while it was being read. Try again, or stop Kandev first.`,
      );
    }
    const database = new Database(copy);
    try {
      return selectTables((query) => database.prepare(query).all().map(asRow));
    } finally {
      database.close();
    }
  } catch (error) {
    throw error instanceof AppError ? error : refuse(phrase`cannot be read as a Kandev database: ${messageOf(error)}.`);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

async function copyDatabase(from: string, to: string) {
  await copyFile(from, to, constants.COPYFILE_FICLONE);
  for (const suffix of ['-wal', '-journal']) {
    await copyFile(from + suffix, to + suffix).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== 'ENOENT') throw error;
    });
  }
}

/** Text is selected as bytes: libsql aborts the whole process on text that is not UTF-8. */
function selectTables(select: (query: string) => Row[]): KandevTables {
  const columnsOf = (table: string) =>
    select(`select cast(name as blob) as name from pragma_table_info('${table}')`).map(
      ({ name }) => `"${String(name).replaceAll('"', '""')}"`,
    );
  const asBytes = (column: string) =>
    `iif(typeof(${column}) = 'text', cast(${column} as blob), ${column}) as ${column}`;
  const rowsOf = (table: string) =>
    select(`select ${columnsOf(table).map(asBytes).join(', ') || '*'} from ${table} order by rowid`);
  return {
    workflows: rowsOf('workflows'),
    steps: rowsOf('workflow_steps'),
    templates: columnsOf('workflow_templates').length > 0 ? rowsOf('workflow_templates') : [],
  };
}

const asCell = (value: unknown): Json =>
  value === null || typeof value === 'number' ? value : storableText(new TextDecoder().decode(value as ArrayBuffer));

const asRow = (row: unknown): Row =>
  Object.fromEntries(Object.entries(row as object).map(([column, value]) => [column, asCell(value)]));
