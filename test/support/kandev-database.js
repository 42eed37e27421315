import { join } from 'node:path';
import Database from 'libsql';

/** A SQLite file as Kandev lays it out. Steps' columns are the keys that their rows use. It is left open. */
export function kandevDatabase(scratch, { workflows = [], steps = [], templates = [] }) {
  const path = join(scratch.folder(), 'kandev.db');
  const database = new Database(path);
  scratch.cleanups.push(() => database.close());
  database.exec('pragma journal_mode = wal; pragma synchronous = off');
  const tables = [
    ['workflows', workflows, ['id', 'name', 'description', 'prompt', 'hidden']],
    ['workflow_steps', steps, ['id', 'workflow_id', 'name', 'position', 'events', 'pull_from_step_id']],
    ['workflow_templates', templates, ['id', 'name', 'description', 'is_system', 'steps']],
  ];
  const cell = (value = null) =>
    value && typeof value === 'object' && !Buffer.isBuffer(value) ? JSON.stringify(value) : value;
  for (const [table, rows, usual] of tables) {
    const columns = [...new Set([...usual, ...rows.flatMap(Object.keys)])];
    database.exec(`create table ${table} (${columns})`);
    const insert = database.prepare(`insert into ${table} values (${columns.map(() => '?')})`);
    for (const row of rows) insert.run(columns.map((column) => cell(row[column])));
  }
  return { path, database };
}
