// Typing on a slow phone while a long reply streams, beside typing while nothing happens.
import { setTimeout as pause } from 'node:timers/promises';
import { openPage } from './browser.mjs';
import { figure, percentile, row } from './measure.mjs';
import { openChat, serveStreamer } from './streamer.mjs';

const REPLY = { chunks: 20_000, perSecond: 500, prose: true };
const IDLE_MS = 15_000;
const LATER_REPLIES = 3;
const SENTENCE = 'please also update the guide ';

/** Runs in the page. A key's own time is when the browser got it, so a busy page makes its handler late. */
function watchKeys() {
  window.keys = [];
  window.addEventListener(
    'keydown',
    ({ timeStamp }) => {
      const delay = performance.now() - timeStamp;
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => window.keys.push({ delay, painted: performance.now() - timeStamp });
      requestAnimationFrame(() => port2.postMessage(null));
    },
    { capture: true },
  );
}

export default async function measure(scratch) {
  const program = await serveStreamer(scratch);
  const chat = await openChat(program, { ...REPLY, chunks: 140 });
  const page = await openPage(scratch, program, 'phone');
  await page.goto(`${program.url}/tasks/${chat.address.taskId}`);
  const composer = page.getByRole('textbox', { name: 'Message' });
  await page.locator('.markdown').waitFor();
  await page.evaluate(watchKeys);
  const devtools = await page.context().newCDPSession(page);
  const slowDown = (rate) => devtools.send('Emulation.setCPUThrottlingRate', { rate });

  /** About eight keys a second, at uneven gaps, whether or not the page keeps up. */
  async function typeDuring(work) {
    await composer.fill('');
    await pause(500);
    await page.evaluate(() => window.keys.splice(0));
    let isDone = false;
    const done = work().finally(() => {
      isDone = true;
    });
    const presses = [];
    while (!isDone) {
      presses.push(page.keyboard.press(SENTENCE[presses.length % SENTENCE.length]));
      await pause(70 + ((presses.length * 37) % 110));
    }
    await Promise.all([done, ...presses]);
    await page.waitForFunction((count) => window.keys.length === count, presses.length);
    if ((await composer.inputValue()).length !== presses.length) throw new Error('A key was lost.');
    const keys = await page.evaluate(() => window.keys.splice(0));
    const p95 = (name) =>
      percentile(
        keys.map((key) => key[name]),
        0.95,
      );
    return { delay: p95('delay'), painted: p95('painted') };
  }

  async function heap() {
    await page.getByRole('button', { name: 'Stop', exact: true }).waitFor({ state: 'hidden' });
    await pause(500);
    await devtools.send('HeapProfiler.collectGarbage');
    return (await devtools.send('Runtime.getHeapUsage')).usedSize / 2 ** 20;
  }

  await slowDown(4);
  await typeDuring(() => pause(3000));
  const idle = await typeDuring(() => pause(IDLE_MS));
  const busy = await typeDuring(() => chat.stream(REPLY));
  await slowDown(1);
  const heaps = [await heap()];
  while (heaps.length <= LATER_REPLIES) {
    await chat.stream({ ...REPLY, perSecond: 10_000 });
    heaps.push(await heap());
  }
  return [
    row('Input delay, p95', busy.delay, ['idle', idle.delay], 3),
    row('From key to paint, p95', busy.painted, ['idle', idle.painted], 'none'),
    `| Heap after each of ${heaps.length} such replies | ${heaps.map((size) => figure(size, '')).join(', ')} MB | | | levels off |`,
  ];
}
