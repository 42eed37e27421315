import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { parse } from 'yaml';
import { SYNC_FOLDER, SYNC_MINUTES } from '@/domain/workflow-sync';
import { failureOf } from '../support/clients.js';
import { commitAll, git, writeFiles } from '../support/scratch.js';
import { test as base, workflowFile } from '../support/workflow-files.js';

const ship = workflowFile({ Ship: ['Build', 'Check', 'Done'] });
const saying = (text) => [expect.stringContaining(text)];

/** A repository whose a.yml is synced as Ship. */
const test = base.extend({
  async source({ project, scratch }, use) {
    const repository = scratch.repository({ [`${SYNC_FOLDER}/a.yml`]: ship, [`${SYNC_FOLDER}/README.md`]: 'Hello' });
    const folder = join(repository, SYNC_FOLDER);
    const run = async () => (await project.api.workflowSync.run.mutate()).report;
    /** Null deletes a file. */
    const commit = (files) => {
      for (const [name, text] of Object.entries(files)) {
        if (text === null) rmSync(join(folder, name));
        else writeFiles(folder, { [name]: text });
      }
      commitAll(repository);
    };
    const sync = (files) => {
      commit(files);
      return run();
    };
    const { report } = await project.api.workflowSync.set.mutate({ repository });
    expect(report).toMatchObject({ created: ['Ship'], problems: [] });
    await use({ repository, folder, run, commit, sync });
    await project.api.workflowSync.remove.mutate();
  },
});

test('only a committed change of meaning, on the branch, makes a revision', async ({ project, source }) => {
  const before = await project.workflow('Ship');
  expect(before.synced.file).toBe(`${SYNC_FOLDER}/a.yml`);
  const steps = [
    { name: 'Done', position: 30, complete_task_on_enter: true, prompt: null },
    { name: 'Build', position: -1, complete_task_on_enter: false, events: { on_enter: [] } },
    { name: ' Check', position: 5, complete_task_on_enter: false, wip_limit: 0 },
  ];
  const respelled = JSON.stringify({ ...parse(ship), version: 2, workflows: [{ steps, name: 'Ship' }] });
  expect(await source.sync({ 'a.yml': respelled })).toMatchObject({ unchanged: ['Ship'] });

  const optedOut = workflowFile({ Ship: ['Build', 'Check', { name: 'Done', complete_task_on_enter: false }] });
  git(source.repository, 'switch', '--create', 'other');
  await source.sync({ 'a.yml': optedOut });
  expect(await project.workflow('Ship')).toEqual(before);

  git(source.repository, 'branch', '--force', 'main', 'other');
  expect(await source.run()).toMatchObject({ updated: ['Ship'] });
  expect((await project.workflow('Ship')).steps[2]).toMatchObject({
    id: before.steps[2].id,
    completeTaskOnEnter: false,
  });
});

test('files with changes that are not committed are named until they are', async ({ source }) => {
  const edits = { 'a.yml': workflowFile({ Ship: ['Build'] }), 'né w.yml': workflowFile({ New: ['A'] }) };
  writeFiles(source.folder, { ...edits, 'README.md': 'Edited', 'old/b.yml': ship });
  expect(await source.run()).toMatchObject({
    unchanged: ['Ship'],
    uncommitted: [`${SYNC_FOLDER}/a.yml`, `${SYNC_FOLDER}/né w.yml`],
  });
  expect(await source.sync({})).toMatchObject({ updated: ['Ship'], created: ['New'], uncommitted: [] });
});

test('tasks stay put, and an update that drops their step waits until they leave', async ({ project, source }) => {
  const { tasks } = project.api;
  const repositories = [{ path: source.repository }];
  const fields = { title: 'T', prompt: 'P', agentId: 'demo', repositories, workflow: 'Ship', step: 'Check' };
  const ref = { taskId: (await tasks.create.mutate(fields)).id };
  const reordered = workflowFile({ Ship: ['Check', { name: 'New', pull_from_step_position: 0, b: 1, a: 2 }, 'Done'] });
  expect(await source.sync({ 'a.yml': reordered })).toMatchObject({ updated: ['Ship'] });
  expect(await source.run()).toMatchObject({ unchanged: ['Ship'] });
  const before = await project.workflow('Ship');
  expect([(await tasks.get.query(ref)).step, before.steps[1].pullFromStepId]).toEqual(['Check', before.steps[0].id]);

  const report = await source.sync({ 'a.yml': workflowFile({ Ship: ['New', 'Done'], Other: ['A'] }) });
  expect(report).toMatchObject({ created: ['Other'], problems: saying('drops the step "Check"') });
  expect(await project.workflow('Ship')).toEqual(before);
  await tasks.move.mutate({ ...ref, step: 'New' });
  expect(await source.run()).toMatchObject({ updated: ['Ship'], problems: [] });
});

test('a bad file freezes its workflows while the others proceed', async ({ project, source }) => {
  const before = await project.workflow('Ship');
  const report = await source.sync({
    'a.yml': 'workflows: [',
    'b.YAML': `\uFEFF${workflowFile({ Café: ['A'], Ship: ['Taken over'] })}`,
    'c.json': Buffer.from('{"é": 1}', 'latin1'),
    'd.yml': '#'.repeat(2 ** 20 + 1),
  });
  expect(report).toMatchObject({
    created: ['Café'],
    released: [],
    problems: ['a.yml was skipped. Line 1', 'UTF-8', '1 MB', 'already synced from'].flatMap(saying),
  });
  expect(await project.workflow('Ship')).toEqual(before);
  expect((await project.api.workflowSync.get.query()).report).toEqual(report);
});

test('a workflow follows its file’s move, outlives the file, and rejoins it', async ({ project, source }) => {
  const { id } = await project.workflow('Ship');
  await source.sync({ 'a.yml': null, 'b.yml': ship });
  expect(await project.workflow('Ship')).toMatchObject({ id, synced: { file: `${SYNC_FOLDER}/b.yml` } });
  expect(await source.sync({ 'b.yml': null })).toMatchObject({ released: ['Ship'] });
  expect(await project.workflow('Ship')).toMatchObject({ id, synced: null });
  await source.sync({ 'c.yml': ship });
  expect(await project.workflow('Ship')).toMatchObject({ id, synced: { file: `${SYNC_FOLDER}/c.yml` } });
});

test('a workflow made here is never overwritten, and a missing folder changes nothing', async ({ project, source }) => {
  const before = await project.api.workflows.list.query();
  const clash = await source.sync({ 'b.yml': workflowFile({ standard: ['A'] }) });
  expect(clash.problems).toEqual(saying('A different workflow here has this name'));
  const gone = await source.sync({ 'a.yml': null, 'b.yml': null, 'README.md': null });
  expect(gone).toMatchObject({ commit: null, problems: saying('has no folder') });
  expect(await project.api.workflows.list.query()).toEqual(before);
});

test('the timer syncs again and again, until the source is removed', async ({ server, project, source }) => {
  const { workflows, workflowSync } = project.api;
  const tick = async (name) => {
    source.commit({ [`${name}.yml`]: workflowFile({ [name]: ['A'] }) });
    await server.services.workflowSync.drain();
    server.clock.jump(SYNC_MINUTES * 60_000);
    await server.services.workflowSync.drain();
    return (await project.names()).includes(name);
  };
  const rename = async () => {
    const { id, revision } = await project.workflow('Ship');
    return failureOf(workflows.update.mutate({ workflowId: id, revision, name: 'Mine' }));
  };
  expect([await tick('One'), await tick('Two')]).toEqual([true, true]);
  expect(await rename()).toMatchObject({ code: 'precondition' });

  expect(await workflowSync.remove.mutate()).toEqual({ released: ['Ship', 'One', 'Two'] });
  expect([await rename(), await tick('Three'), await workflowSync.get.query()]).toEqual([null, false, null]);
});

test('a source that cannot be right is refused', async ({ project, scratch }) => {
  const repository = scratch.repository();
  const refusal = async (input) => (await failureOf(project.api.workflowSync.set.mutate(input))).message;
  expect(await refusal({ repository, branch: '--nope' })).toContain('has no branch named');
  expect(await refusal({ repository, folder: '../up' })).toContain('inside the repository');
  expect(await project.api.workflowSync.get.query()).toBeNull();
});
