// Opening a change of 1,000 files in a browser, beside one of 10.
import { Program } from '../test/support/program.js';
import { writeFiles } from '../test/support/scratch.js';
import { openPage, paintedAt } from './browser.mjs';
import { inTurns, range, row } from './measure.mjs';

const ROUNDS = 7;
const FILES = 1000;
const FEW_FILES = 10;

/** So many files of 100 lines. With `isEdited`, two lines of each differ. */
function sources(count, isEdited) {
  const line = (n) => `export const value${n} = ${isEdited && n % 50 === 20 ? `compute(${n})` : n};\n`;
  const text = range(100).map(line).join('');
  return Object.fromEntries(range(count).map((n) => [`src/part-${n % 40}/file-${n}.ts`, `// File ${n}\n${text}`]));
}

export default async function measure(scratch) {
  const program = await (await Program.create(scratch)).serve();
  const page = await openPage(scratch, program, 'desktop');
  const repositories = [{ path: scratch.repository(sources(FILES, false)) }];

  async function taskChanging(count) {
    const { tasks, chat } = program.api;
    const { id: taskId } = await tasks.create.mutate({ title: 'Bench', prompt: 'Go', agentId: 'demo', repositories });
    const { workspace } = await tasks.wait.query({ taskId });
    writeFiles(workspace.paths[0], sources(count, true));
    // A review follows a turn's end.
    await chat.send.mutate({ taskId, text: 'Finish' });
    await tasks.wait.query({ taskId });
    return async (selector) => {
      await page.goto(`${program.url}/tasks/${taskId}`, { waitUntil: 'commit' });
      const ms = await page.evaluate(paintedAt, selector);
      // What this opening still has to do must not fall into the next one.
      await page
        .locator('[data-file]')
        .nth(count - 1)
        .waitFor();
      await page.goto('about:blank');
      return ms;
    };
  }

  const [large, small] = [await taskChanging(FILES), await taskChanging(FEW_FILES)];
  const firstDiff = '[data-file] mark';
  // Fills the browser's cache.
  for (const open of [large, small]) await open(firstDiff);
  const first = await inTurns(
    ROUNDS,
    () => large(firstDiff),
    () => small(firstDiff),
  );
  const lastOf = (count) => `[data-file]:nth-of-type(${count})`;
  const last = await inTurns(
    ROUNDS,
    () => large(lastOf(FILES)),
    () => small(lastOf(FEW_FILES)),
  );
  return [
    row('A change of 1,000 files, to its first diff', first[0], ['of 10', first[1]], 2),
    row('The same, until every file is listed', last[0], ['of 10', last[1]], 'none'),
  ];
}
