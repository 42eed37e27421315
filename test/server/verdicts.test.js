import { readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { receiptMarkdown } from '@/domain/receipt-markdown';
import { matchPattern } from '@/server/proof/checks/match-pattern';
import { command, test } from '../support/proof.js';
import { git, writeFiles } from '../support/scratch.js';

/** The receipt's verdict, which the task must then have too. */
async function verdict(task) {
  const receipt = await task.receipt();
  expect((await task.get()).verdict).toBe(receipt.verdict);
  return receipt.verdict;
}

async function verifiedTask(quizTask, fields) {
  const scene = await quizTask(fields);
  writeFiles(scene.cwd, { 'answer.txt': '42\n' });
  scene.turn.end();
  expect(await scene.task.settled()).toMatchObject({ outcome: 'verified' });
  return scene;
}

test('a completed task is called verified only while all its checks say so', async ({ quizTask, server }) => {
  const { task } = await verifiedTask(quizTask, { ships: true });
  expect(await verdict(task)).toBe('verified');

  const [{ id: repositoryId }] = (await task.get()).repositories;
  await server.api.proof.saveRepositoryCheck.mutate({ repositoryId, check: command('false') });
  expect(await verdict(task)).toBe('earlier_checks');
  const receipt = await task.receipt();
  expect(receipt.gaps).toContain('verified_earlier');
  expect(receiptMarkdown(receipt)).toContain('**verified** (at completion only)');

  await task.proof('run');
  expect(await task.settled()).toMatchObject({ state: 'completed', outcome: 'verified', proof: { failed: 1 } });
  expect(await verdict(task)).toBe('check_failed');
});

test('restoring the files that passed ends the finding about those that did not', async ({
  quizTask,
  agent,
  server,
}) => {
  const { task, cwd } = await verifiedTask(quizTask);
  await task.send('Go on');
  const turn = await agent.nextTurn();
  writeFiles(cwd, { 'answer.txt': '43\n' });
  turn.end();
  expect((await task.settled()).outcome).toBe('finding');

  const [{ id: snapshotId }] = await server.api.workspace.snapshots.query(task.ref);
  await server.api.workspace.rewind.mutate({ ...task.ref, snapshotId, to: 'before' });
  expect((await task.settled()).outcome).toBe('verified');
});

test('a check that has run is never called unchecked', async ({ quizTask, server }) => {
  const { task } = await verifiedTask(quizTask);
  await server.api.proof.saveTaskCheck.mutate({ ...task.ref, check: command('false') });
  expect(await verdict(task)).toBe('partly_checked');

  await task.proof('run');
  await task.settled();
  expect(await verdict(task)).toBe('check_failed');
  const [{ id: findingId }] = (await task.receipt()).findings;
  await task.proof('resolveFinding', { findingId, note: 'Known flake' });
  expect(await verdict(task)).toBe('check_failed');
});

test('reading a verified task reads its files again only once they were touched', async ({ quizTask, scratch }) => {
  const { task, cwd } = await verifiedTask(quizTask, {
    files: { '.gitattributes': 'watched.txt filter=count\n', 'watched.txt': 'text\n' },
  });
  // git passes a file through its filter whenever it reads it, and always reads one that is as new as the index.
  const log = join(scratch.folder(), 'reads');
  git(cwd, 'config', 'filter.count.clean', `echo >> ${log}; cat`);
  utimesSync(join(cwd, 'watched.txt'), 1e9, 1e9);
  git(cwd, 'status');
  const reads = () => readFileSync(log).length;

  await task.get();
  const before = reads();
  expect(await task.get()).toMatchObject({ outcome: 'verified' });
  expect((await task.receipt()).axes.outcome).toBe('verified');
  expect(reads()).toBe(before);

  // It was modified already, so `git status` says what it said before.
  writeFiles(cwd, { 'answer.txt': '43\n' });
  expect(await task.get()).toMatchObject({ outcome: 'unknown' });
});

test('a pattern that takes forever holds up no other', async () => {
  const slow = matchPattern('^(a+)+$', `${'a'.repeat(60)}!`);
  const nextTick = new Promise((resolve) => setImmediate(resolve, 'free'));
  expect(await Promise.race([slow, nextTick])).toBe('free');
  expect([await matchPattern('^a+!$', 'aa!'), await slow]).toEqual([true, null]);
});
