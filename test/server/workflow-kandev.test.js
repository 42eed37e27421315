import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { sql } from 'drizzle-orm';
import { expect } from 'vitest';
import { failureOf } from '../support/clients.js';
import { kandevDatabase, releasedKandevDatabase } from '../support/kandev-database.js';
import { writeFiles } from '../support/scratch.js';
import { test } from '../support/workflow-files.js';

const stepsOf = (workflow_id, ...steps) =>
  steps.map((step, position) => ({ id: `${workflow_id}-${position}`, workflow_id, position, ...step }));
const flags = ({ steps }) => steps.map(({ name, completeTaskOnEnter }) => [name, completeTaskOnEnter]);

const twoWorkflows = {
  workflows: [
    { id: 'a', name: 'First' },
    { id: 'b', name: 'Second' },
  ],
  steps: ['a', 'b'].flatMap((id) => stepsOf(id, { name: 'Build' }, { name: 'Done' })),
};

test('workflows and templates arrive with their references, and the files are untouched', { tags: 'postgres' }, async ({
  project,
  scratch,
}) => {
  const moveTo = (step_id) => ({ on_turn_complete: [{ type: 'move_to_step', config: { step_id } }] });
  const { path } = kandevDatabase(scratch, {
    workflows: [
      { id: 'w', name: 'Dev', prompt: 'Be brief', hidden: 0 },
      { id: 'h', name: 'Internal', hidden: 1 },
      { id: 'e', name: 'Empty' },
    ],
    steps: [
      ...stepsOf(
        'w',
        { name: ' done ', position: 9, pull_from_step_id: 'w-1', wip_limit: 2, created_at: 'then' },
        { name: 'Build', is_start_step: 1, events: Buffer.from(JSON.stringify(moveTo('w-0'))), pull_from_step_id: '' },
        { name: 'Parked', position: 9, events: '', stage_type: 'review' },
      ),
      ...stepsOf('h', { name: 'A' }),
    ],
    templates: [
      { id: 's', name: 'Shipped', is_system: 1, steps: [{ name: 'A' }] },
      {
        id: 't',
        name: 'Dev',
        is_system: 0,
        steps: [
          { id: 'x', name: 'Done', position: 0, events: moveTo('z') },
          { id: 'y', name: 'Complete', position: 1 },
          { id: 'z', name: 'Approved', position: 1, complete_task_on_enter: false },
        ],
      },
    ],
  });
  const folder = dirname(path);
  const files = () => readdirSync(folder).map((name) => [name, statSync(join(folder, name)).mtimeMs]);
  const before = files();

  expect(await project.api.workflowFiles.importKandev.mutate({ path })).toEqual({
    created: ['Dev', 'Dev (2)'],
    replaced: [],
    skipped: ['Empty', 'Internal', 'Shipped'],
    warnings: [expect.stringContaining('stage_type'), expect.stringContaining('this name twice')],
  });
  const [dev, template] = await Promise.all(['Dev', 'Dev (2)'].map(project.workflow));
  const [build, , done] = dev.steps;
  expect(flags(dev).join(' ')).toBe('Build,false Parked,false done,true');
  expect([dev.prompt, build.isStart, done.wipLimit, done.pullFromStepId]).toEqual(['Be brief', true, 2, build.id]);
  expect(build.events.on_turn_complete).toEqual([{ type: 'move_to_step', stepId: done.id }]);
  expect(flags(template).join(' ')).toBe('Done,false Approved,false Complete,true');
  expect(template.steps[0].events.on_turn_complete[0].stepId).toBe(template.steps[1].id);

  const { created } = await project.api.workflowFiles.importKandev.mutate({ path, all: true });
  expect(created).toEqual(['Internal', 'Shipped']);
  expect(files()).toEqual(before);
});

test('a database with all of Kandev’s own columns, types and defaults is read', async ({ project, scratch }) => {
  const events = {
    on_enter: [{ type: 'auto_start_agent' }],
    on_turn_complete: [{ type: 'move_to_step', config: { step_id: 'w-2' } }],
  };
  const prompt = 'Follow get_task_plan_kandev, and use ask_user_question_kandev if in doubt.';
  const { path, database } = releasedKandevDatabase(scratch, {
    workflows: [
      { id: 'w', name: 'Dev', workspace_id: 'home', workflow_template_id: 'simple', agent_profile_id: 'p' },
      { id: 'o', name: 'Office', is_system: 1 },
    ],
    steps: [
      ...stepsOf(
        'w',
        { name: 'Backlog' },
        { name: 'Build', prompt, events, is_start_step: 1, wip_limit: 2, pull_from_step_id: 'w-0' },
        { name: 'Done', color: 'bg-green-500', events: {}, auto_archive_after_hours: 24, show_in_command_panel: 0 },
      ),
      ...stepsOf('o', { name: 'Work' }),
    ],
    templates: [{ id: 'simple', name: 'Kanban', is_system: 1, steps: [{ id: 'a', name: 'Done', position: 0 }] }],
  });
  expect(await project.api.workflowFiles.importKandev.mutate({ path })).toEqual({
    created: ['Dev'],
    replaced: [],
    skipped: ['Office', 'Kanban'],
    warnings: [expect.stringContaining('"ask_user_question_kandev"'), expect.stringContaining('agent profile')],
  });
  const { steps } = await project.workflow('Dev');
  expect(steps).toMatchObject([
    { name: 'Backlog', allowManualMove: true, showInCommandPanel: true, pullFromStepId: null, wipLimit: 0 },
    { prompt, isStart: true, pullFromStepId: steps[0].id, events: { on_turn_complete: [{ stepId: steps[2].id }] } },
    { completeTaskOnEnter: true, color: 'bg-green-500', autoArchiveAfterHours: 24, showInCommandPanel: false },
  ]);
  expect(steps.map(({ kept }) => kept)).toEqual([{}, {}, {}]);

  // Later versions of Kandev add the flag's column, and then a name implies nothing.
  database.exec('alter table workflow_steps add complete_task_on_enter integer not null default 0');
  database.exec(`update workflows set id = 'w2', name = 'Later' where id = 'w'`);
  database.exec(`update workflow_steps set workflow_id = 'w2' where workflow_id = 'w'`);
  await project.api.workflowFiles.importKandev.mutate({ path });
  expect(flags(await project.workflow('Later')).at(-1)).toEqual(['Done', false]);
});

test('a column for the flag is believed', async ({ project, scratch }) => {
  const { path } = kandevDatabase(scratch, {
    workflows: [{ id: 'w', name: 'New' }],
    steps: stepsOf('w', { name: 'A', complete_task_on_enter: 1 }, { name: 'Done', complete_task_on_enter: 0 }),
  });
  await project.api.workflowFiles.importKandev.mutate({ path });
  expect(flags(await project.workflow('New')).join(' ')).toBe('A,true Done,false');
});

test('a failure leaves neither rows nor markers, so a retry imports it all', { tags: 'postgres' }, async ({
  server,
  project,
  scratch,
}) => {
  const { path, database } = kandevDatabase(scratch, twoWorkflows);
  const run = () => project.api.workflowFiles.importKandev.mutate({ path });
  const execute = (statement) => server.services.db.execute(sql.raw(statement));

  database.exec(`update workflow_steps set pull_from_step_id = 'gone' where id = 'b-1'`);
  expect((await failureOf(run())).message).toMatch(/^Workflow "Second", step "Done": .*"gone"/);
  database.exec('update workflow_steps set pull_from_step_id = null');

  // The very last write fails.
  await execute(`alter table kandev_imports add constraint fails check (origin <> 'workflow b') not valid`);
  expect(await failureOf(run())).toMatchObject({ code: 'internal' });
  expect(server.loggedErrors.splice(0)).toHaveLength(1);
  expect(await project.names()).toEqual(['Standard']);

  await execute('alter table kandev_imports drop constraint fails');
  const results = await Promise.all([run(), run()]);
  expect(results.flatMap(({ created }) => created)).toEqual(['First', 'Second']);
});

test('a second run turns no flag back on, even after a rename or a deletion', async ({ project, scratch }) => {
  const { workflows, workflowFiles } = project.api;
  const replay = () => workflowFiles.importKandev.mutate({ path: kandevDatabase(scratch, twoWorkflows).path });
  const nothingNew = { created: [], replaced: [], skipped: ['First', 'Second'], warnings: [] };
  await replay();
  const { id: workflowId, revision, steps } = await project.workflow('First');
  expect(steps[1].completeTaskOnEnter).toBe(true);

  const turnedOff = steps.map(({ id }) => ({ id, completeTaskOnEnter: false }));
  const saved = await workflows.update.mutate({ workflowId, revision, steps: turnedOff });
  expect(await replay()).toEqual(nothingNew);
  expect(await project.workflow('First')).toEqual(saved);

  await workflows.update.mutate({ workflowId, revision: saved.revision, name: 'Mine' });
  await workflows.delete.mutate({ workflowId: (await project.workflow('Second')).id });
  expect(await replay()).toEqual(nothingNew);
  expect(await project.names()).toEqual(['Standard', 'Mine']);
});

test('what is not a Kandev database is refused, and no file is made', async ({ project, scratch }) => {
  const folder = scratch.folder();
  writeFiles(folder, { 'notes.db': 'plain text '.repeat(50), 'empty.db': '' });
  const refusal = async (name) =>
    (await failureOf(project.api.workflowFiles.importKandev.mutate({ path: join(folder, name) }))).message;
  expect(await refusal('missing.db')).toContain('does not exist');
  expect(await refusal('.')).toContain('is not a file');
  expect(await refusal('notes.db')).toContain('file is not a database');
  expect(await refusal('empty.db')).toContain('no such table: workflows');
  expect([readdirSync(folder).sort(), readFileSync(join(folder, 'empty.db'), 'utf8')]).toEqual([
    ['empty.db', 'notes.db'],
    '',
  ]);
});

test('a damaged database is refused', async ({ project, scratch }) => {
  const { path, database } = kandevDatabase(scratch, twoWorkflows);
  database.exec('pragma wal_checkpoint(truncate)');
  const PAGE_BYTES = 4096;
  writeFileSync(path, readFileSync(path).fill(0xff, 2 * PAGE_BYTES, 3 * PAGE_BYTES));
  expect((await failureOf(project.api.workflowFiles.importKandev.mutate({ path }))).message).toContain('malformed');
});

test('text that is not UTF-8 does not stop the server', async ({ project, scratch }) => {
  const { path, database } = kandevDatabase(scratch, twoWorkflows);
  database.exec(`update workflows set description = cast(x'436166e9' as text)`);
  await project.api.workflowFiles.importKandev.mutate({ path });
  expect((await project.workflow('First')).description).toBe('Caf\uFFFD');
});
