import { expect } from '@playwright/test';
import { button, test, transcript } from './support/fixtures.js';

test('subagents’ calls stand under their parents, with exit codes and compaction', { tag: '@phone' }, async ({
  page,
  program,
  agent,
  app,
}) => {
  await program.api.agents.save.mutate({ id: 'qwen', argv: agent.argv });
  const { id } = await app.create({ agentId: 'qwen' });
  const turn = await agent.nextTurn();
  const call = (title, parentToolCallId, fields) =>
    turn.update('tool_call', { toolCallId: title, title, status: 'completed', _meta: { parentToolCallId }, ...fields });
  call('Find the cart’s faults', undefined, { kind: 'think', status: 'in_progress' });
  call('Run the tests', undefined, { kind: 'think' });
  for (let number = 1; number <= 7; number++)
    call(`Read cart-${number}.js`, 'Find the cart’s faults', { kind: 'read' });
  const content = [{ type: 'content', content: { type: 'text', text: '1 test failed' } }];
  call('npm test', 'Run the tests', { kind: 'execute', content, rawOutput: { type: 'shell_result', exitCode: 3 } });
  await app.open(`/tasks/${id}`);

  const tests = page.getByRole('list', { name: 'Calls of Run the tests' });
  await tests.getByRole('button', { name: 'npm test Exit code 3' }).click();
  await expect(tests).toContainText('1 test failed');
  await expect(transcript(page).getByText('npm test')).toHaveCount(1);

  const reads = page.getByRole('list', { name: 'Calls of Find the cart’s faults' });
  call('Read cart-8.js', 'Find the cart’s faults', { kind: 'read' });
  turn.update('compaction_update', { compactionId: '1', status: 'in_progress' });
  await expect(transcript(page)).toContainText('Compacting the conversation');
  turn.update('compaction_update', { compactionId: '1', status: 'completed' });
  await expect(transcript(page)).toContainText('Compacted the conversation');
  await button(reads, 'Show 3 earlier').click();
  await expect(reads.getByRole('listitem')).toHaveCount(8);
});
