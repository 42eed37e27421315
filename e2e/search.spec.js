import { expect } from '@playwright/test';
import { withDatabase } from '../bench/seed.mjs';
import { button, send, testWithOwnServer as test, transcript } from './support/fixtures.js';

const LATER_MESSAGES = 2000;

/** Dates the chat a month back, and adds many messages after those that it has. */
const ageAndLengthen = (db) =>
  db.exec(`
    insert into messages (id, project_id, session_id, position, text, body, created_at)
    select 'message_' || n, project_id, id, last_position + n, 'Note ' || n, '{"kind":"agent"}', now()
    from sessions, generate_series(1, ${LATER_MESSAGES}) n;
    update messages set created_at = created_at - interval '35 days';
    delete from search_entries;
    update sessions set last_position = last_position + ${LATER_MESSAGES}, indexed_position = 0`);

/** The words that are marked in the chat, each with whether it is in the part that can be seen. */
const marksIn = (page) =>
  transcript(page).evaluate((log) =>
    [...(CSS.highlights.get('search-match') ?? [])].map((range) => {
      const [mark, view] = [range, log].map((each) => each.getBoundingClientRect());
      return [range.toString(), mark.height > 0 && mark.top >= view.top && mark.bottom <= view.bottom];
    }),
  );

test('one word finds last month’s completed chat, which opens at that message and resumes', {
  tag: '@phone',
}, async ({ page, app, program, agent }) => {
  const { id: taskId } = await app.create({ title: 'Fix the invoices', agentId: agent.id });
  const first = await agent.nextTurn();
  const filler = 'A paragraph about something else.\n\n'.repeat(40);
  first.say(`${filler}The cause is in **round**Halfpenny, 即四舍五入。\n\n${filler}`).end();
  await program.api.tasks.wait.query({ taskId });
  await program.api.tasks.move.mutate({ taskId, step: 'Done' });
  await program.api.tasks.wait.query({ taskId });
  await withDatabase(program, ageAndLengthen);

  await app.open();
  await button(page, 'Search and commands').click();
  await page.getByRole('option', { name: 'Search chats' }).click();
  const field = page.getByRole('searchbox');
  const result = page.getByRole('list', { name: 'Messages found' }).getByRole('link');
  await expect.poll(async () => (await program.api.search.messages.query({ query: 'note' })).isIndexing).toBe(false);
  await expect(field).toBeFocused();
  await field.fill('halfpenny');
  await expect(result).toHaveText(/Fix the invoices.*1mo ago.*Halfpenny/);
  await expect(result.locator('mark')).toHaveText('Halfpenny');

  await result.click();
  await expect.poll(() => marksIn(page)).toEqual([['Halfpenny', true]]);
  await page.goBack();
  await expect(field).toHaveValue('halfpenny');

  // From the middle of the chat, the reader can go on in both directions.
  await field.fill('"note 1000"');
  await result.filter({ hasText: 'Note 1000' }).click();
  await expect.poll(() => marksIn(page)).toEqual([['Note 1000', true]]);
  await transcript(page).hover();
  for (const [pixels, text] of [
    [500, 'Note 1050'],
    [-500, 'Note 950'],
  ]) {
    await expect(async () => {
      await page.mouse.wheel(0, pixels);
      await expect(page.getByText(text, { exact: true })).toBeAttached({ timeout: 100 });
    }).toPass({ intervals: [0] });
  }
  await page.getByRole('link', { name: 'Back to the search' }).click();
  await expect(field).toHaveValue('"note 1000"');

  await field.fill('四舍五入');
  await result.filter({ hasText: '四舍五入' }).click();
  await expect.poll(() => marksIn(page)).toEqual([['四舍五入', true]]);
  expect((await program.api.tasks.get.query({ taskId })).sessions).toMatchObject([{ state: 'completed' }]);
  expect(agent.processes).toHaveLength(1);

  await button(page, 'Resume').click();
  await send(page, 'Why was that?');
  const resumed = await agent.nextTurn();
  expect(resumed.sessionId).toBe(first.sessionId);
  resumed.say('Because of rounding').end();
  await expect(transcript(page).getByText('Because of rounding')).toBeInViewport();
  await expect(button(page, 'Latest')).toBeHidden();
});
