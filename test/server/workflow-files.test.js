import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { parse } from 'yaml';
import { failureOf } from '../support/clients.js';
import { kandevDatabase } from '../support/kandev-database.js';
import { Program } from '../support/program.js';
import { writeFiles } from '../support/scratch.js';
import { samplePath, test, workflowFile } from '../support/workflow-files.js';

const sample = (name) => ({ text: readFileSync(samplePath(name), 'utf8') });

test('a preview stores nothing, an import does what it said, and a name that exists is skipped', {
  tags: 'postgres',
}, async ({ project }) => {
  const files = project.api.workflowFiles;
  const text = workflowFile({ standard: ['A'], Ship: ['Build', { name: 'Done', extra: 1 }], SHIP: ['B'] });
  const result = {
    created: ['Ship'],
    replaced: [],
    skipped: ['standard', 'SHIP'],
    warnings: [expect.stringContaining('"extra"')],
  };
  expect(await files.preview.mutate({ text })).toMatchObject({
    ...result,
    workflows: [{ skip: 'name_taken' }, { skip: null, steps: [{ completes: false }, { completes: true }] }, {}],
  });
  expect(await project.names()).toEqual(['Standard']);

  const twice = [1, 2].map(() => files.import.mutate({ text, requestKey: 'once' }));
  expect(await Promise.all(twice)).toEqual([result, result]);
  expect(await project.names()).toEqual(['Standard', 'Ship']);
});

test('two imports at once create each workflow once, and a refused file stores nothing', { tags: 'postgres' }, async ({
  project,
}) => {
  const files = project.api.workflowFiles;
  expect(await failureOf(files.import.mutate(sample('v1-null-flag')))).toMatchObject({ code: 'validation' });
  const results = await Promise.all([1, 2].map(() => files.import.mutate(sample('v1-mixed'))));
  expect(results.map(({ created }) => created.length).sort()).toEqual([0, 3]);
  expect(await project.names()).toEqual(['Standard', 'Ship', 'Escalate', 'Opt out']);
});

test('an edited export replaces its workflow when asked to, and tasks stay in their steps', async ({
  project,
  scratch,
}) => {
  const { workflowFiles: files, tasks } = project.api;
  await files.import.mutate({ text: workflowFile({ Ship: ['Spare', 'Build', 'Done'] }) });
  const before = await project.workflow('Ship');
  const fields = { title: 'T', prompt: 'P', agentId: 'demo', repositories: [{ path: scratch.repository() }] };
  const { id: taskId } = await tasks.create.mutate({ ...fields, workflow: 'Ship', step: 'Build' });
  const { yaml } = await files.export.query({ workflow: 'Ship' });

  const dropsTasks = { text: yaml.replace('name: Build', 'name: Make'), replace: true };
  expect((await failureOf(files.import.mutate(dropsTasks))).message).toContain('drops the step "Build"');
  const text = yaml.replace('name: Spare', 'name: Plan');
  expect(await files.import.mutate({ text })).toMatchObject({ replaced: [], skipped: ['Ship'] });
  expect(await files.preview.mutate({ text, replace: true })).toMatchObject({
    workflows: [{ replaces: true }],
    warnings: [expect.stringContaining('deletes the step "Spare"')],
  });
  expect(await project.workflow('Ship')).toEqual(before);

  expect(await files.import.mutate({ text, replace: true })).toMatchObject({ created: [], replaced: ['Ship'] });
  expect(await project.workflow('Ship')).toMatchObject({ id: before.id, steps: [{ name: 'Plan' }, {}, {}] });
  expect((await tasks.get.query({ taskId })).stepId).toBe(before.steps[1].id);
});

test('references and unknown keys pass through the database to the export', async ({ project }) => {
  const move = { type: 'move_to_step', config: { step_position: 0, wait_for_quorum: { of: 2 } } };
  const odd = JSON.parse('{"__proto__": {"a": 1}, "constructor": null}');
  const step = { name: 'B', pull_from_step_position: 0, events: { on_vote: [move] }, ...odd };
  await project.api.workflowFiles.import.mutate({ text: workflowFile({ Odd: ['A', step] }) });
  const { document, yaml } = await project.api.workflowFiles.export.query({ workflow: 'odd' });
  const exported = new Map(Object.entries(document.workflows[0].steps[1]));
  for (const [key, value] of Object.entries(step)) expect(exported.get(key)).toEqual(value);
  expect(JSON.stringify(parse(yaml))).toBe(JSON.stringify(document));
});

test('the CLI imports, exports, lists and syncs', { tags: 'postgres' }, async ({ server, scratch }) => {
  const program = Object.assign(new Program(), { dataDir: server.dataDir, cwd: scratch.root, env: {} });
  const say = async (...args) => (await program.run(['workflow', ...args])).stdout;
  const json = (...args) => program.json('workflow', ...args);
  const utf16 = (workflows) => Buffer.from(`\uFEFF${workflowFile(workflows)}`, 'utf16le');
  writeFiles(scratch.root, { 'big.yml': '#'.repeat(2 ** 21), 'a.YML': utf16({ Mine: ['Done'] }) });
  scratch.repository({ 'flows/a.yml': utf16({ Synced: ['A'] }) }, 'shop');
  const { path } = kandevDatabase(scratch, { templates: [{ id: 't', name: 'Old', steps: [{ name: 'A' }] }] });

  expect(
    await Promise.all([
      say('import', 'a.YML', '--preview'),
      json('import', samplePath('v2-dormant')),
      json('import', 'big.yml'),
      json('import', '--kandev', path),
      json('sync', 'set', 'shop', '--folder', './flows/'),
    ]),
  ).toMatchObject([
    'would create Mine: Done (completes)\nNothing was stored.',
    { created: ['Release'], skipped: [], warnings: [expect.stringContaining('queue_run')] },
    { error: { code: 'validation', message: expect.stringContaining('1 MB') } },
    { created: ['Old'] },
    { branch: 'main', folder: 'flows', report: { created: ['Synced'] } },
  ]);
  const [yaml, document, list] = await Promise.all([say('export', 'Release'), json('export', 'Release'), say('list')]);
  expect(parse(yaml)).toEqual(document);
  expect(document).toMatchObject({ version: 2, workflows: [{ name: 'Release' }] });
  expect(list).toMatch(/^Synced +A +flows\/a\.yml$/m);
  writeFiles(scratch.root, { 'edited.yml': workflowFile({ Release: ['A'], Synced: ['B'] }) });
  expect(await json('import', 'edited.yml', '--replace')).toMatchObject({ replaced: ['Release'], skipped: ['Synced'] });
  expect(await json('sync', 'remove')).toEqual({ released: ['Synced'] });
});
