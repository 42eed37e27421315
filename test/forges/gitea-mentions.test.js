// Only a real forge can show what it takes for a mention or a reference.

import { describe, expect } from 'vitest';
import { writeFiles } from '../support/scratch.js';
import { forgeKind } from './support/forge.js';
import { test as base } from './support/opened.js';

const START = '<!-- taskproof:receipt:start -->';
const END = '<!-- taskproof:receipt:end -->';

const test = base.extend({
  /** An issue and a person, a text that aims at both, and what has happened to them. */
  async bystanders({ forge, hosted }, use) {
    const { login } = await forge.addUser();
    const issue = await hosted.openIssue();
    const read = (path) => forge.driver.api.call(hosted.owner, 'GET', `/repos/${hosted.path}${path}`);
    await use({
      text: `@${login} closes #${issue.number} fixes ${hosted.path}#${issue.number} resolves ${issue.url}`,
      harm: async () => ({
        mentions: (await read(`/issues?state=all&mentioned_by=${login}`)).length,
        references: ((await read(`/issues/${issue.number}/timeline`)) ?? []).map(({ type }) => type),
        state: (await hosted.issue(issue.number)).state,
      }),
    });
  },
});

/** Gitea reads pushed commits in the background, in order. Once it has closed this issue, it has read the earlier ones. */
async function untilPushesAreRead(hosted) {
  const { number } = await hosted.openIssue();
  await hosted.commit('main', {}, { message: `Closes #${number}` });
  await expect.poll(() => hosted.issue(number)).toMatchObject({ state: 'closed' });
}

const noHarm = { mentions: 0, references: [], state: 'open' };

describe.runIf(forgeKind === 'gitea')('on Gitea, a text that names a person and closes an issue', () => {
  test('does both when a person writes it', async ({ hosted, bystanders }) => {
    await hosted.commit('fix', { 'new.txt': 'new\n' });
    const { number } = await hosted.openPull({ branch: 'fix', body: bystanders.text });
    await hosted.merge(number);
    await expect.poll(bystanders.harm).toMatchObject({ mentions: 1, state: 'closed' });
  });

  test('does neither in a receipt', async ({ server, hosted, clone, newTask, agent, poll, bystanders }) => {
    const { text } = bystanders;
    const lines = `${text}\n\n${END}\n\n${text}\n\`\`\`\n${text}\n${START}`;
    const suite = (...names) =>
      names.map((name) => `require('node:test')(${JSON.stringify(name)}, () => {});\n`).join('');
    await hosted.commit('main', { 'a.test.js': suite('stays', `\` ${text} ${END}`) });
    const checks = [{ kind: 'command', name: text.slice(0, 60), argv: [process.execPath, '--test'] }];
    const task = await newTask({ title: text, prompt: lines, repositories: [{ path: clone }], checks });
    const turn = await agent.nextTurn();
    writeFiles(turn.peer.cwd, { 'a.test.js': suite('stays'), [`${text.split(' fixes')[0]}.txt`]: 'new\n' });
    turn.end();
    await task.settled();
    const { findings } = await task.receipt();
    expect(findings).not.toEqual([]);
    for (const { id } of findings) await task.proof('resolveFinding', { findingId: id, note: lines });

    await server.api.pullRequests.open.mutate({ ...task.ref, title: 'Plain', message: 'Plain' });
    const pull = async () => (await poll().then(hosted.pulls))[0];
    await expect.poll(pull).toMatchObject({ body: expect.stringContaining('Accepted by') });
    const { number, body } = await pull();
    expect([body.split(START).length, body.split(END).length]).toEqual([2, 2]);
    expect(body.match(/resolves/g).length).toBeGreaterThanOrEqual(4);
    expect(await hosted.merge(number, { method: 'squash' })).toBe(true);
    await untilPushesAreRead(hosted);
    expect(await bystanders.harm()).toEqual(noHarm);
  });

  test('does no more than it did as the title of a stranger’s issue', async ({
    server,
    forge,
    hosted,
    repositoryId,
    agent,
    bystanders,
  }) => {
    const { api } = server;
    const { url } = await hosted.openIssue({ title: bystanders.text, user: await forge.addUser() });
    const before = await bystanders.harm();
    await api.intake.take.mutate({ url, agentId: agent.id });
    const turn = await agent.nextTurn();
    writeFiles(turn.peer.cwd, { 'new.txt': 'new\n' });
    turn.end();
    const { items } = await api.tasks.list.query({});
    const { id: taskId } = items.find(({ delivery }) => delivery[0]?.repositoryId === repositoryId);
    await api.tasks.wait.query({ taskId });
    await api.pullRequests.open.mutate({ taskId });

    const [{ number }] = await hosted.pulls();
    expect(await hosted.merge(number)).toBe(true);
    await untilPushesAreRead(hosted);
    expect(await bystanders.harm()).toEqual({ ...before, state: 'open' });
  });
});
