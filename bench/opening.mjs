// Opening a long chat and a full board in a browser, beside a short and a sparse one.
import { openPage, paintedAt } from './browser.mjs';
import { inTurns, row } from './measure.mjs';
import { copyTask, lengthenChat, withDatabase } from './seed.mjs';
import { openChat, serveStreamer } from './streamer.mjs';

const ROUNDS = 7;
const STEPS = ['Backlog', 'In progress', 'Review', 'Done'];

/** A server with so many tasks, spread evenly over the steps. One has a chat of so many messages. */
async function serverWith(scratch, tasks, messages) {
  const program = await serveStreamer(scratch);
  const chats = [];
  for (const _ of STEPS)
    chats.push((await openChat(program, { chunks: 140, perSecond: 1e6, prose: true, toolEvery: 70 })).address);
  await withDatabase(program, async (db) => {
    for (const [index, { taskId }] of chats.entries()) {
      await db.query('update tasks set step_id = (select id from steps where name = $2) where id = $1', [
        taskId,
        STEPS[index],
      ]);
      await copyTask(db, taskId, tasks / STEPS.length - 1);
    }
    await lengthenChat(db, chats[2].sessionId, messages);
  });
  const page = await openPage(scratch, program, 'desktop');
  async function open(path, selector) {
    await page.goto(program.url + path, { waitUntil: 'commit' });
    const ms = await page.evaluate(paintedAt, selector);
    await page.goto('about:blank');
    return ms;
  }
  const sides = {
    chat: () => open(`/tasks/${chats[2].taskId}`, '[role=log] .markdown'),
    board: () => open('/', 'article'),
  };
  // Fills the browser's cache.
  for (const side of Object.values(sides)) await side();
  return sides;
}

export default async function measure(scratch) {
  const [large, small] = await Promise.all([serverWith(scratch, 10_000, 100_000), serverWith(scratch, 100, 100)]);
  const chat = await inTurns(ROUNDS, large.chat, small.chat);
  const board = await inTurns(ROUNDS, large.board, small.board);
  return [
    row('A chat of 100,000 messages', chat[0], ['of 100', chat[1]], 1.5),
    row('A board of 10,000 tasks', board[0], ['of 100', board[1]], 1.5),
  ];
}
