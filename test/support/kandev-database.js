import { join } from 'node:path';
import Database from 'libsql';

function openDatabase(scratch) {
  const path = join(scratch.folder(), 'kandev.db');
  const database = new Database(path);
  scratch.cleanups.push(() => database.close());
  database.exec('pragma journal_mode = wal; pragma synchronous = off');
  return { path, database };
}

const cell = (value = null) =>
  value && typeof value === 'object' && !Buffer.isBuffer(value) ? JSON.stringify(value) : value;

function insert(database, table, row) {
  const columns = Object.keys(row);
  database
    .prepare(`insert into ${table} (${columns}) values (${columns.map(() => '?')})`)
    .run(Object.values(row).map((value) => cell(value)));
}

/** Kandev's tables without types, and with the columns that the rows use, so a test can put anything in them. */
export function kandevDatabase(scratch, { workflows = [], steps = [], templates = [] }) {
  const { path, database } = openDatabase(scratch);
  const tables = [
    ['workflows', workflows, ['id', 'name', 'description', 'prompt', 'hidden']],
    ['workflow_steps', steps, ['id', 'workflow_id', 'name', 'position', 'events', 'pull_from_step_id']],
    ['workflow_templates', templates, ['id', 'name', 'description', 'is_system', 'steps']],
  ];
  for (const [table, rows, usual] of tables) {
    const columns = [...new Set([...usual, ...rows.flatMap(Object.keys)])];
    database.exec(`create table ${table} (${columns})`);
    for (const row of rows) insert(database, table, row);
  }
  return { path, database };
}

const text = (usual = '') => `text not null default '${usual}'`;
const integer = (usual = 0) => `integer not null default ${usual}`;
const everyTable = {
  id: 'text primary key',
  name: 'text not null',
  created_at: 'timestamp not null',
  updated_at: 'timestamp not null',
};

/** The columns of Kandev 0.93, with their types and defaults. */
const releasedColumns = {
  workflows: {
    ...everyTable,
    workspace_id: text(),
    workflow_template_id: text(),
    description: text(),
    prompt: text(),
    agent_profile_id: text(),
    style: text('kanban'),
    source: text('manual'),
    source_path: text(),
    hidden: integer(),
    is_system: integer(),
    sort_order: integer(),
  },
  workflow_steps: {
    ...everyTable,
    workflow_id: text(),
    position: integer(),
    color: 'text',
    prompt: 'text',
    events: 'text',
    agent_profile_id: text(),
    stage_type: text('custom'),
    pull_from_step_id: text(),
    allow_manual_move: integer(1),
    show_in_command_panel: integer(1),
    is_start_step: integer(),
    auto_archive_after_hours: integer(),
    auto_advance_requires_signal: integer(),
    cancel_triggers_turn_complete: integer(),
    wip_limit: integer(),
  },
  workflow_templates: { ...everyTable, description: 'text', is_system: integer(), steps: 'text not null' },
};

/** A SQLite file as a release of Kandev lays it out. What a row leaves out has Kandev's default. */
export function releasedKandevDatabase(scratch, { workflows, steps, templates }) {
  const { path, database } = openDatabase(scratch);
  const time = '2026-01-02 03:04:05.678+00:00';
  for (const [table, rows] of Object.entries({ workflows, workflow_steps: steps, workflow_templates: templates })) {
    const columns = Object.entries(releasedColumns[table]).map(([name, type]) => `${name} ${type}`);
    database.exec(`create table ${table} (${columns})`);
    for (const row of rows) insert(database, table, { created_at: time, updated_at: time, ...row });
  }
  return { path, database };
}
