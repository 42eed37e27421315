import { beforeAll, describe, expect } from 'vitest';
import { builtInKinds } from '@/domain/agent';
import { TaskHandle, test } from '../support/harness.js';
import { edit, fork, positionOf } from '../support/history.js';
import { install } from './installs.js';
import { MODEL_KEY } from './scripted-model.js';
import { SLOW, serveWithModel } from './serve-with-model.js';

/** OpenCode offers `session/fork` too, but with it the command below runs in the original's folder. */
const FORKING = ['claude', 'codex'];

const WORDS = ['marzipan', 'liquorice', 'nougat', '<earlier-conversation>'];

/** Which of those words the model was given, the last time that it was asked this. */
function wordsWith(model, question) {
  const { history } = model.calls.findLast((call) => call.hasTools && call.history.includes(question));
  return WORDS.filter((word) => history.includes(word));
}

const settled = ({ host, id }) => host.json('task', 'wait', id);

async function twoTurns(scratch, kind) {
  const { model, program } = await serveWithModel(scratch, kind, MODEL_KEY);
  const task = await TaskHandle.create(program, scratch, kind, { prompt: 'The first word is marzipan.' });
  await settled(task);
  await task.send('The second word is liquorice.');
  await settled(task);
  return { model, program, task };
}

/** Has the agent run `npm test`, which prints the folder that it really works in. */
async function runTests(task) {
  await task.send('RUN-TESTS');
  await expect
    .poll(async () => {
      const [{ asking, state }] = (await task.get()).sessions;
      if (asking) await task.chat('answer', { kind: 'allow_once' });
      return state;
    }, SLOW)
    .toBe('waiting_for_input');
}

describe.each(process.env.AGENTS?.split(',') ?? builtInKinds)('%s', (kind) => {
  beforeAll(() => install(kind));

  test('after an edit, it knows what came before and not what was replaced', async ({ scratch }) => {
    const { model, task } = await twoTurns(scratch, kind);
    await edit(task, 'liquorice.', 'The second word is nougat.');
    await settled(task);
    await task.send('Which words do you know?');
    expect((await settled(task)).step).toBe('Review');
    expect(wordsWith(model, 'Which words')).toEqual(['marzipan', 'nougat', '<earlier-conversation>']);
    expect((await task.notices()).map(([code]) => code)).toEqual(expect.arrayContaining(['history_rebuilt']));
  });

  test('a fork from an earlier reply knows only what came before', async ({ scratch }) => {
    const { model, task } = await twoTurns(scratch, kind);
    const forked = await fork(task, 'Which words do you know?', {
      position: (await positionOf(task, 'liquorice.')) - 1,
    });
    await settled(forked);
    expect(wordsWith(model, 'Which words')).toEqual(['marzipan', '<earlier-conversation>']);
  });

  test('a fork of the whole chat remembers, works in its own folder, and leaves the original alone', async ({
    scratch,
  }) => {
    const { model, program } = await serveWithModel(scratch, kind, MODEL_KEY);
    const path = scratch.repository({ 'package.json': '{"scripts": {"test": "echo RAN-IN-$PWD"}}' });
    const task = await TaskHandle.create(program, scratch, kind, {
      prompt: 'It is marzipan.',
      repositories: [{ path }],
    });
    await settled(task);
    const forked = await fork(task, 'Here it is nougat.');
    await settled(forked);
    const isRebuilt = !FORKING.includes(kind);
    const known = ['marzipan', 'nougat', ...(isRebuilt ? ['<earlier-conversation>'] : [])];
    expect(wordsWith(model, 'Here it is'), JSON.stringify(await forked.notices())).toEqual(known);
    expect((await forked.notices()).some(([code]) => code === 'history_rebuilt')).toBe(isRebuilt);

    // Each has had one turn, so the fork must not be charged for the original's as well.
    const [before, after] = [(await task.get()).usage, (await forked.get()).usage];
    if (!isRebuilt) expect(after.cost?.amount ?? 0).toBeLessThanOrEqual(before.cost?.amount ?? 0);
    await runTests(forked);
    const { history } = model.calls.findLast((call) => call.hasTools);
    expect(/RAN-IN-(\/[\w/.-]+)/.exec(history)?.[1]).toBe((await forked.get()).workspace.paths[0]);

    await task.send('What does the original know?');
    await settled(task);
    expect(wordsWith(model, 'the original know')).toEqual(['marzipan']);

    await program.kill();
    await program.serve();
    await forked.send('What does the fork know?');
    await settled(forked);
    expect(wordsWith(model, 'the fork know')).toEqual(known);
  });
});
