// @module-tag postgres
// @module-tag slow
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { sql } from 'drizzle-orm';
import { expect } from 'vitest';
import { limits } from '@/domain/limits';
import { failureOf } from '../support/clients.js';
import { heldCheck, shell } from '../support/proof.js';
import { test as base } from '../support/runs.js';

const DISK_FULL = '53100';
const SHUTTING_DOWN = '57P03';
let traps = 0;

const test = base.extend({
  /** Has the database itself refuse the first such write. A sequence counts them, since no rollback resets one. */
  async failOnce({ server, agent: _ }, use) {
    const run = (statement) => server.services.db.execute(sql.raw(statement));
    const names = [];
    await use(async (write, condition = 'true', code = DISK_FULL) => {
      const name = `trap_${++traps}`;
      names.push(name);
      await run(`create sequence ${name}`);
      await run(`create function ${name}() returns trigger language plpgsql as $$ begin
        if nextval('${name}') = 1 then raise 'No room' using errcode = '${code}'; end if; return new; end $$`);
      await run(`create trigger ${name} before ${write} for each row when (${condition}) execute function ${name}()`);
    });
    for (const name of names) expect((await run(`select is_called from ${name}`))[0].is_called).toBe(true);
    server.loggedErrors.length = 0;
  },
});

test('a request says what is wrong with the database, and can be made again', async ({ failOnce, reviewed }) => {
  for (const [code, cause] of [
    [DISK_FULL, 'The disk is full'],
    [SHUTTING_DOWN, 'cannot be reached'],
  ]) {
    await failOnce('insert on history', 'true', code);
    expect(await failureOf(reviewed.move('Backlog'))).toEqual({
      code: 'unavailable',
      message: expect.stringContaining(cause),
    });
  }
  expect((await reviewed.move('Backlog')).step).toBe('Backlog');
});

test.for([
  ['update on workspaces', `new.status = 'pending'`],
  ['update on workspaces', `new.status = 'ready'`],
  ['update on checkouts'],
  ['insert on processes'],
  ['insert on snapshots'],
  ['insert on evidence', `new.body->>'kind' = 'check'`],
  ['insert on evidence', `new.body->>'kind' = 'baseline'`],
])('a task is proven although one %s fails (%s)', async ([write, condition], { failOnce, newTask, agent }) => {
  await failOnce(write, condition);
  const task = await newTask({ checks: [shell('true')] });
  (await agent.nextTurn()).say('Did it').end();
  await task.settled();
  await task.move('Done');
  expect(await task.settled()).toMatchObject({
    state: 'completed',
    outcome: 'verified',
    workspace: { status: 'ready' },
  });
  expect(await task.log()).toEqual(['user: Do it', 'agent: Did it']);
  expect(JSON.stringify(await task.receipt())).not.toContain('"error"');
});

test('an archive that is cut short is finished', async ({ failOnce, reviewed }) => {
  const [path] = (await reviewed.get()).workspace.paths;
  await failOnce('update on checkouts', 'new.stowed');
  expect((await reviewed.do('archive')).workspace).toMatchObject({ status: 'archived', keptBecause: null });
  expect(existsSync(path)).toBe(false);
});

test('a node whose checks could not be stored is checked again', async ({ failOnce, schedule, agent }) => {
  await failOnce('update on nodes', `new.status = 'awaiting_review'`);
  const task = await schedule({ a: [] }, { node: { checks: [shell('true')] } });
  (await agent.nextTurn()).say('One').end();
  await task.reaches('succeeded');
  expect(agent.turns).toHaveLength(1);
});

test.runIf(existsSync('/dev/full'))(
  'a node whose delivery meets a full disk is checked again',
  async ({ server, scratch, schedule, agent }) => {
    const held = await heldCheck(scratch);
    const task = await schedule({ a: [] }, { node: { checks: [held.check] } });
    const turn = await agent.nextTurn();
    const [run] = await task.runs();
    const file = join(server.dataDir, 'deliveries', task.id, run.id, '1-a.md');
    mkdirSync(dirname(file), { recursive: true });
    symlinkSync('/dev/full', file);
    turn.say('One').end();
    (await held.next()).release();

    const again = await held.next();
    rmSync(file);
    again.release();
    await task.reaches('succeeded');
    expect([readFileSync(file, 'utf8'), agent.turns.length]).toEqual(['One', 1]);
  },
);

test('a tool call that is nested too deeply to store holds up nothing else', async ({ newTask, agent }) => {
  const task = await newTask();
  const turn = await agent.nextTurn();
  const update = { sessionUpdate: 'tool_call', toolCallId: 'deep', title: 'Deep', rawInput: 'DEEP' };
  const line = JSON.stringify({
    jsonrpc: '2.0',
    method: 'session/update',
    params: { sessionId: turn.sessionId, update },
  });
  turn.peer.socket.write(`${line.replace('"DEEP"', `${'{"a":'.repeat(20_000)}1${'}'.repeat(20_000)}`)}\n`);
  turn.say('Did it').end();
  await expect.poll(task.get).toMatchObject({ step: 'Review' });
  expect(await task.notices()).toEqual([['output_dropped', expect.any(String)]]);
  expect((await task.log()).at(-1)).toBe('agent: Did it');
});

test('a stop reason that is not text still ends the turn', async ({ newTask, agent }) => {
  const task = await newTask();
  (await agent.nextTurn()).end({ toString: 1 });
  await expect.poll(task.notices).toEqual([['turn_cut_short', 'no reason given']]);
});

test('a body that comes in chunks is read, up to the limit', async ({ server }) => {
  const send = async (content) => {
    const body = new Blob([content]).stream();
    const headers = { ...server.headers, 'content-type': 'application/json' };
    return (await fetch(`${server.url}/trpc/agents.save`, { method: 'POST', headers, body, duplex: 'half' })).json();
  };
  expect(await send(JSON.stringify({ id: 'chunked', argv: ['true'] }))).toMatchObject({
    result: { data: { id: 'chunked' } },
  });
  expect((await send(Buffer.alloc(limits.requestBodyBytes + 1))).error.message).toContain('larger than the limit');
});
