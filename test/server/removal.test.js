import { expect } from 'vitest';
import { processTable } from '@/host/process/process-table';
import { test as base } from '../support/harness.js';
import { workspaceOf } from '../support/kept-workspace.js';
import { claimOwner, invite } from '../support/team.js';

const test = base.extend({
  owner: [async ({ server }, use) => use(await claimOwner(server)), { scope: 'file', auto: true }],
});

const job = (traps) => `sh -c '${traps} echo "pid $$."; exec sleep 600'`;

/** Each prints a pid. The last is the shell's own. */
const commands = [
  `${job('')} &`,
  `${job('trap "" HUP TERM;')} &`,
  `(env -i PATH="$PATH" ${job('trap "" HUP;')} &)`,
  'trap "" HUP; echo "pid $$."; while :; do sleep 1; done',
];

test.for([
  ['removed', (api, person) => api.team.remove.mutate({ person })],
  ['demoted', (api, person) => api.team.setRole.mutate({ person, role: 'viewer' })],
])(
  'when a member is %s, their jobs and loops end and their queued messages are not sent',
  async ([name, dismiss], { server, scratch, newTask, agent }) => {
    const member = await invite(server, name, 'member');
    const task = await newTask();
    const turn = await agent.nextTurn();
    await member.api.chat.send.mutate({ ...task.ref, text: 'From the leaver' });
    await task.send('From the owner');

    const { address } = await workspaceOf(task);
    let screen = '';
    server.socket(scratch).api.terminal.follow.subscribe(address, { onData: ({ data }) => (screen += data.text) });
    const pids = () => [...screen.matchAll(/pid (\d+)\./g)].map(([, pid]) => Number(pid));
    await member.api.terminal.type.mutate({ ...address, data: `${commands.join('\n')}\n` });
    await expect.poll(pids).toHaveLength(commands.length);

    await dismiss(server.api, member.id);
    const survivors = async () => (await Promise.all(pids().map(processTable.inspect))).filter(Boolean);
    await expect.poll(survivors).toEqual([]);

    turn.end();
    const next = await agent.nextTurn();
    expect(next.text).toContain('From the owner');
    next.end();
    await task.settled();
  },
);
