import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { writeFiles } from '../test/support/scratch.js';
import { button, test, transcript } from './support/fixtures.js';

const message = (page, text) => transcript(page).getByRole('article').filter({ hasText: text });

async function act(page, text, action) {
  await message(page, text).getByText(text).click();
  await button(message(page, text), action).click();
}

async function playTurn({ agent, program }, taskId, reply, files) {
  const turn = await agent.nextTurn();
  writeFiles(turn.peer.cwd, files);
  turn.say(reply).end();
  await program.api.tasks.wait.query({ taskId });
  return turn.peer.cwd;
}

test('a message is copied, edited and forked', { tag: '@phone' }, async ({ page, app, agent, program }) => {
  const { id: taskId } = await app.create({ agentId: agent.id });
  const cwd = await playTurn({ agent, program }, taskId, 'Painted it **white**', { 'wall.txt': 'white' });
  await program.api.chat.send.mutate({ taskId, text: 'Make it red' });
  await playTurn({ agent, program }, taskId, 'Painted it red', { 'wall.txt': 'red', 'paint/tin.txt': '' });
  const wall = () => readFileSync(join(cwd, 'wall.txt'), 'utf8');
  // As over plain HTTP.
  await page.addInitScript(() => Object.defineProperty(navigator, 'clipboard', { value: undefined }));
  await app.open(`/tasks/${taskId}`);

  await act(page, 'Painted it white', 'Copy');
  await act(page, 'Make it red', 'Edit and resend');
  const dialog = page.getByRole('dialog');
  const text = dialog.getByRole('textbox', { name: 'Message' });
  await expect(dialog.getByRole('listitem')).toHaveText(['paint/tin.txt', 'wall.txt']);
  await text.press('ControlOrMeta+v');
  await expect(text).toHaveValue('Make it redPainted it **white**');
  await text.fill('Make it blue');
  await button(dialog, 'Resend').click();
  await playTurn({ agent, program }, taskId, 'No blue paint', {});
  await expect(transcript(page)).toContainText('No blue paint');
  await expect(transcript(page)).not.toContainText('Make it red');
  expect(wall()).toBe('white');

  await page.getByRole('combobox', { name: 'Chat' }).selectOption({ index: 0 });
  await button(page, 'Restore its files').click();
  await button(dialog, 'Restore its files').click();
  await expect.poll(wall).toBe('red');

  await act(page, 'Painted it white', 'Fork from here');
  await text.fill('Add a door');
  await button(dialog, 'Fork').click();
  await expect(page.getByRole('heading', { name: 'Fork of A task' })).toBeVisible();
  expect(readFileSync(join((await agent.nextTurn()).peer.cwd, 'wall.txt'), 'utf8')).toBe('white');
  await expect(transcript(page).getByRole('article')).toContainText(['Hello', 'Painted it white', 'Add a door']);
});

test('a reply opens its files, and shows its images', { tag: '@both' }, async ({
  page,
  app,
  agent,
  program,
  isMobile,
}) => {
  const { id: taskId } = await app.create({ agentId: agent.id });
  const reply = [
    'At 12:30 on localhost:3000, see src/long.ts:150, `long.ts:2` and [the top](src/long.ts#L1), not /etc/hosts.txt:1.',
    `![Chart](chart.svg) ![Remote](${program.url}/remote.png) and \`icon.svg\``,
  ].join('\n\n');
  const svg = '<svg xmlns="http://www.w3.org/2000/svg" width="240" height="90"><script>throw 1</script></svg>';
  const code = Array.from({ length: 300 }, (_, index) => `const line${index + 1} = '${'word '.repeat(index % 40)}';`);
  await playTurn({ agent, program }, taskId, reply, {
    'src/long.ts': code.join('\n'),
    'chart.svg': svg,
    'icon.svg': svg,
  });
  await app.open(`/tasks/${taskId}`);

  const links = transcript(page).getByRole('link');
  await expect(links).toHaveText(['src/long.ts:150', 'long.ts:2', 'the top', 'Remote', 'icon.svg']);
  const images = transcript(page).locator('img');
  await expect(images).toHaveCount(2);
  for (const image of await images.all()) await expect(image).toHaveJSProperty('naturalWidth', 240);

  for (const line of [150, 2]) {
    await links.filter({ hasText: `long.ts:${line}` }).click();
    const viewer = page.getByRole('region', { name: 'src/long.ts' });
    await expect(viewer.locator('mark')).toContainText(`const line${line} =`);
    await expect(viewer.locator('mark')).toBeInViewport();
    if (isMobile) await page.goBack();
  }
  expect(agent.turns).toHaveLength(1);
});
