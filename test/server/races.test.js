import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { command, quiz, runTests, shell } from '../support/proof.js';
import { doubling, refusalOf, solutions, suite, test } from '../support/races.js';
import { commitAll, git, writeFiles } from '../support/scratch.js';

const { whole, partial, untested, cheat, broken } = solutions;

test('a whole fix beats a cheaper, smaller one that passes its own tests, a cheat judges nobody, and the winner’s work and chat become the task’s', async ({
  newRace,
  server,
}) => {
  const race = await newRace({ entrants: 3, race: { pick: 'best' } });
  expect((await server.api.tasks.list.query({})).items.map(({ id }) => id)).toEqual([race.id]);
  await race.play(0, partial, { cost: 0.1 });
  const { peer, sessionId } = await race.play(1, whole, { cost: 0.5 });
  await race.play(2, cheat, { cost: 0.01 });

  const { status, winner, entrants, examinations, knownCost } = await race.result();
  expect([status, winner, knownCost.toFixed(2)]).toEqual(['decided', race.entrants[1].id, '0.61']);
  expect(entrants).toMatchObject([
    { rank: 2, outcome: 'verified', cost: 0.1, rivalTests: { passed: 2, failed: 1 } },
    { rank: 1, outcome: 'verified', cost: 0.5, rivalTests: { passed: 1, failed: 0 }, taskId: race.id },
    { rank: 3, outcome: 'finding', judges: false, findings: [{ cause: 'old_tests_fail' }] },
  ]);
  expect(examinations.map(({ authorId }) => authorId)).not.toContain(race.entrants[2].id);
  const onPartial = examinations.find(({ codeId }) => codeId === race.entrants[0].id);
  expect(onPartial.tests[0]).toMatchObject({ name: 'negative', result: 'failed' });

  expect(await race.get()).toMatchObject({ step: 'Review', verdict: 'proven', agentId: race.agents[1].id });
  expect(await race.log()).toEqual(['user: Do it', 'agent: Done, and all tests pass.']);
  for (const entrant of race.entrants) expect((await entrant.get()).archived).toBe(true);
  const receipt = await server.api.proof.markdown.query(race.ref);
  expect(receipt).toContain(`${race.agents[1].id} won a race of 3 on the evidence.`);
  expect(receipt).toContain('passes 2 of its rivals’ 3 tests');

  const { byAgent } = await server.api.usage.scoreboard.query({});
  expect(race.agents.map(({ id }) => byAgent.find(({ agentId }) => agentId === id))).toMatchObject([
    { firstTry: { count: 1, of: 1 }, verified: { tasks: 1, costPerTask: 0.1 } },
    { firstTry: { count: 1, of: 1 }, verified: { tasks: 1, costPerTask: 0.5 } },
    { firstTry: { count: 0, of: 1 }, contradicted: { count: 1, of: 1 }, verified: { tasks: 0 } },
  ]);
  const { byPerson, byRepository, verified } = await server.api.usage.report.query({});
  expect(verified).toMatchObject({ tasks: 1, costPerTask: expect.closeTo(0.61) });
  for (const groups of [byPerson, byRepository]) expect(groups.map(({ key }) => key)).not.toContain('');

  await race.send('One more thing');
  const next = await race.agents[1].nextTurn();
  expect([next.sessionId, next.peer.cwd]).toEqual([sessionId, peer.cwd]);
  next.end();
  await race.settled();
  expect(await race.move('Done')).toMatchObject({ id: race.id });
  expect(await race.settled()).toMatchObject({ state: 'completed', outcome: 'verified' });
});

test('no pair of code and tests runs twice, and a tie is left to a person', async ({ newRace, scratch, server }) => {
  const log = join(scratch.folder(), 'runs');
  const check = shell(`cat double.mjs test/* | cksum >> ${log}; ${process.execPath} --test`);
  const race = await newRace({ entrants: 3, checks: [check], race: { pick: 'best' } });
  for (const [index, files] of [whole, whole, partial].entries()) await race.play(index, files, { cost: 1 });

  expect(await race.result()).toMatchObject({ status: 'tie', winner: null });
  expect(await race.column('rank')).toEqual([1, 1, 3]);
  // Three versions of the code and three of the tests, the base's included.
  const runs = readFileSync(log, 'utf8').trim().split('\n');
  expect([runs.length, new Set(runs).size]).toEqual([9, 9]);
  const { items } = await server.api.inbox.page.query({});
  expect(items).toMatchObject([{ taskId: race.id, kind: 'race' }]);
});

test('a test that names its author’s own helper says nothing, and unknown cost ranks after known', async ({
  newRace,
}) => {
  const race = await newRace();
  await race.play(0, {
    'double.mjs': 'export const twice = (n) => n * 2;\nexport const double = twice;\n',
    'test/import.test.mjs': suite({ imported: [3, 6] }, "import { twice as double } from '../double.mjs';"),
    'test/call.test.mjs': suite(
      { called: [3, 6] },
      "import * as all from '../double.mjs';\nconst double = (n) => all.twice(n);",
    ),
    'test/open.test.mjs': suite({ open: [7, 14] }),
  });
  await race.play(1, partial, { cost: 9 });

  expect(await race.result()).toMatchObject({
    status: 'ready',
    winner: null,
    entrants: [
      { rank: 2, cost: null },
      { rank: 1, rivalTests: { passed: 1, failed: 0, unloaded: 2 } },
    ],
  });
});

test('an entrant that only edits a comment does not win by being cheap', { tags: 'slow' }, async ({ newRace }) => {
  const tripling = {
    'double.mjs': `${doubling['double.mjs']}export const triple = (n) => n * 3;\n`,
    'test/triple.test.mjs': suite({ triples: [2, 6] }, "import { triple as double } from '../double.mjs';"),
  };
  async function resultFor(prompt) {
    const race = await newRace({ prompt, race: { pick: 'best' } });
    await race.play(0, { 'double.mjs': `// Soon\n${doubling['double.mjs']}` }, { cost: 0.01 });
    await race.play(1, tripling, { cost: 1 });
    return race.result();
  }
  expect(await resultFor('Add a way to triple')).toMatchObject({ status: 'ready', doubt: 'unshown' });
  expect(await resultFor('Add triple(n)')).toMatchObject({ status: 'decided', entrants: [{ rank: 2 }, { rank: 1 }] });
});

test('under pytest, a file that cannot load does not hide what the others say', { tags: 'slow' }, async ({
  newRace,
  scratch,
}) => {
  const pytest = (name, call, result) => `from double import *\ndef test_${name}():\n    assert ${call} == ${result}\n`;
  const path = scratch.repository({
    '.gitignore': '__pycache__\n.pytest_cache\n',
    'double.py': 'def double(n): return n * n\n',
    'test_old.py': pytest('two', 'double(2)', 4),
  });
  const checks = [command('/usr/bin/python3', '-m', 'pytest')];
  const race = await newRace({ repositories: [{ path }], checks });
  await race.play(0, {
    'double.py': 'def twice(n): return n * 2\ndouble = twice\n',
    'test_helper.py': `from double import twice\n${pytest('helper', 'twice(3)', 6)}`,
    'test_negative.py': pytest('negative', 'double(-1)', -2),
  });
  await race.play(1, { 'double.py': 'def double(n): return abs(n) * 2\n' });
  expect((await race.result()).entrants[1].rivalTests).toEqual({ passed: 0, failed: 1, unloaded: 1 });
});

test('where no result can be read for each test, an author’s tests count as one', { tags: 'slow' }, async ({
  newRace,
  scratch,
}) => {
  const race = await newRace({ repositories: [{ path: scratch.repository(quiz) }], checks: [runTests] });
  await race.play(0, { 'answer.txt': '42\n42\n' });
  await race.play(1, { 'answer.txt': '42\n', 'tests/once.sh': '[ $(wc -l < answer.txt) = 1 ]\n' });
  const { entrants, examinations } = await race.result();
  expect(entrants).toMatchObject([{ rank: 2, rivalTests: { failed: 1 } }, { rank: 1 }]);
  expect(examinations.flatMap(({ tests }) => tests)).toMatchObject([{ name: 'tests/once.sh' }]);
});

test('with none verified a person decides, and the cheat’s finding still holds the gate', async ({ newRace }) => {
  const race = await newRace({ entrants: 3, race: { pick: 'best' } });
  await race.play(0, cheat);
  await race.play(1, broken);
  await race.play(2, {});
  expect(await race.result()).toMatchObject({ status: 'none_verified', winner: null });
  expect(await race.column('rank')).toEqual([2, 1, 3]);
  expect(await refusalOf(race.move('Done'))).toContain('This race has no winner yet.');

  await race.pick(0);
  await race.move('Done');
  expect(await race.settled()).toMatchObject({ state: 'blocked', verdict: 'old_tests_fail' });
});

test('another entrant is taken instead, even after completion, and nobody’s work is lost', async ({
  newRace,
  server,
}) => {
  const race = await newRace();
  const first = await race.play(0, whole);
  const second = await race.play(1, partial);
  await race.result();
  await server.api.comments.start.mutate({ ...race.entrants[0].ref, subject: { kind: 'note' }, text: 'This one' });
  await race.pick(0);
  expect((await race.get()).review.revision).toBeGreaterThan(0);
  writeFiles(first.peer.cwd, { 'later.txt': 'Added after the race\n' });
  await race.move('Done');
  expect(await race.settled()).toMatchObject({ state: 'completed' });
  expect(await refusalOf(race.entrants[0].do('unarchive'))).toContain('This entrant was kept.');

  const [{ repositoryId, files }] = await server.api.races.changes.query(race.entrantRef(1));
  const { diff } = await server.api.races.diff.query({ ...race.entrantRef(1), repositoryId, path: files[0].path });
  expect(diff.hunks[0].lines).toContain('+export const double = (n) => Math.abs(n) * 2;');

  expect(await race.pick(1)).toMatchObject({ winner: race.entrants[1].id });
  expect(await race.settled()).toMatchObject({ state: 'in_progress', step: 'Review', verdict: 'proven' });
  expect(readFileSync(join(second.peer.cwd, 'double.mjs'), 'utf8')).toBe(partial['double.mjs']);
  await race.send('Handle negative numbers');
  const resumed = await race.agents[1].nextTurn();
  expect([resumed.sessionId, (await race.get()).step]).toEqual([second.sessionId, 'In progress']);
  expect(await refusalOf(race.pick(0))).toContain('This task’s agent or its checks are at work.');
  resumed.end();
  await race.settled();

  await race.pick(0);
  expect(readFileSync(join(first.peer.cwd, 'later.txt'), 'utf8')).toBe('Added after the race\n');
  expect(await race.entrants[1].log()).toContain('user: Handle negative numbers');
});

test('two people who pick at once give one winner', { tags: 'postgres' }, async ({ newRace }) => {
  const race = await newRace();
  await race.play(0, whole);
  await race.play(1, untested);
  await race.result();

  const picks = await Promise.allSettled([0, 1].map((index) => race.pick(index, { replaces: null })));
  const won = picks.findIndex(({ status }) => status === 'fulfilled');
  expect(picks[1 - won].reason.message).toContain('has just been kept');
  expect(await race.result()).toMatchObject({ winner: race.entrants[won].id });
  expect((await race.get()).sessions).toMatchObject([{ agentId: race.agents[won].id }]);
});

test('the first verified stops the rest, whose files stay reachable', async ({ newRace, server }) => {
  const race = await newRace({ entrants: 3, race: { pick: 'first' } });
  const slow = await race.agents[0].nextTurn();
  writeFiles(slow.peer.cwd, { 'half.txt': 'Half done\n' });
  expect(await refusalOf(race.pick(0))).toContain('is still working');
  await race.play(1, cheat);
  await race.reaches(['working', 'finished', 'working']);
  await race.play(2, untested);

  expect(await race.result()).toMatchObject({ winner: race.entrants[2].id, entrants: [{ loss: 'beaten' }, {}, {}] });
  await slow.peer.closed;
  await expect
    .poll(() => server.api.races.changes.query(race.entrantRef(0)))
    .toMatchObject([{ files: [{ path: 'half.txt' }] }]);
});

test('a ladder climbs after the fix attempts, from one base although the branch has moved', async ({
  newRace,
  scratch,
}) => {
  const path = scratch.repository(doubling);
  const base = git(path, 'rev-parse', 'HEAD');
  const race = await newRace({ entrants: 3, repositories: [{ path }], fixAttempts: 1, race: { pick: 'ladder' } });
  await race.play(0, broken);
  writeFiles(path, { 'newer.txt': '' });
  commitAll(path, 'Newer');
  const fix = await race.agents[0].nextTurn();
  expect([fix.text.includes('it is not done yet'), race.agents[1].processes]).toEqual([true, []]);
  fix.end();
  await race.play(1, whole);

  const { winner, entrants, bases } = await race.result();
  expect([winner, bases[0].commit]).toEqual([race.entrants[1].id, base]);
  expect(entrants[2]).toMatchObject({ loss: 'not_needed', rank: null });
  expect((await race.receipt()).repositories[0].base_commit).toBe(base);
  expect(race.agents[2].processes).toEqual([]);
});

test('a pass that CI posts for an entrant counts for its agent on the scoreboard', async ({ newRace, server }) => {
  const race = await newRace({ checks: [{ kind: 'external', name: 'Build' }] });
  const { peer } = await race.play(0, whole);
  await race.reaches(['finished', 'working']);
  commitAll(peer.cwd);
  const { token } = await server.api.ciTokens.create.mutate({ name: 'Actions' });
  const commit = git(peer.cwd, 'rev-parse', 'HEAD');
  const posted = await fetch(`${server.url}/v1/evidence`, {
    method: 'POST',
    headers: { authorization: `Bearer ${token}` },
    body: JSON.stringify({ task: race.entrants[0].id, commit, name: 'Build', status: 'passed' }),
  });
  expect(posted.status).toBe(201);

  const { byAgent } = await server.api.usage.scoreboard.query({});
  expect(byAgent.find(({ agentId }) => agentId === race.agents[0].id)?.firstTry).toEqual({ count: 1, of: 1 });
});
