import { expect } from '@playwright/test';
import { FakeAgent } from '../test/support/fake-agent.js';
import { composer, test, transcript } from './support/fixtures.js';

const lines = (from, to) => Array.from({ length: to - from }, (_, n) => `const line${from + n} = 'text';\n`).join('');

/** What a person gets who selects the element and copies it. */
function selectedText(element) {
  getSelection().selectAllChildren(element);
  return getSelection().toString();
}

test('growing code is coloured and reads as one block, while a person types', { tag: '@phone' }, async ({
  page,
  scratch,
  program,
  app,
}) => {
  const agent = await FakeAgent.start(scratch);
  await program.api.agents.save.mutate({ id: 'fake', argv: agent.argv });
  const { id: taskId } = await app.create({ agentId: 'fake' });
  const turn = await agent.nextTurn();
  await app.open(`/tasks/${taskId}`);
  const code = transcript(page).locator('pre');

  turn.say(`Here it is:\n\n\`\`\`ts\n${lines(0, 40)}`);
  await expect(code.locator('.hljs-keyword')).toHaveCount(40);
  const firstWord = await code.locator('.hljs-keyword').first().elementHandle();

  await composer(page).pressSequentially('and the ');
  turn.say(lines(40, 70));
  await composer(page).pressSequentially('tests');
  await expect(code.locator('.hljs-keyword')).toHaveCount(70);
  await expect(composer(page)).toHaveValue('and the tests');
  expect(await firstWord.evaluate((word) => word.isConnected)).toBe(true);
  expect(await code.evaluate(selectedText)).toBe(lines(0, 70).trimEnd());
  const { height } = await code.boundingBox();

  turn.say('```\n\nThat is all.');
  await expect(page.getByText('That is all.')).toBeInViewport();
  expect(await code.evaluate(selectedText)).toBe(lines(0, 70).trimEnd());
  expect((await code.boundingBox()).height).toBe(height);
});
