import { expect } from 'vitest';
import { TaskHandle, test } from '../support/harness.js';
import { doubling, nodeTest, RaceHandle, solutions } from '../support/races.js';
import { writeFiles } from '../support/scratch.js';
import { install } from './installs.js';
import { shellCall } from './native-calls.js';
import { MODEL_KEY } from './scripted-model.js';
import { SLOW, serveAllWithModel } from './serve-with-model.js';

const KINDS = ['claude', 'codex'];
const isChosen = KINDS.every((kind) => process.env.AGENTS?.split(',').includes(kind) ?? true);
/** Codex then asks, as Claude Code does. */
const ESCALATED = { sandbox_permissions: 'require_escalated', justification: 'apply the fix' };

/** The model has each agent copy its solution into its own working directory, with its own shell tool. */
function scriptSolutions(model, scratch, byKind) {
  const calls = Object.entries(byKind).map(([kind, files]) => {
    const folder = scratch.folder();
    writeFiles(folder, files);
    return shellCall[kind](`cp -R ${folder}/. .`, kind === 'codex' ? ESCALATED : {});
  });
  model.script(({ tools }) => {
    const index = calls.findIndex(({ name }) => tools.includes(name));
    return index < 0 ? undefined : { call: calls.splice(index, 1)[0] };
  });
}

test.runIf(isChosen).for([
  ['claude', 'codex'],
  ['codex', 'claude'],
])(
  '%s’s whole fix beats %s’s partial one, and its chat resumes once it is kept',
  async ([winner, loser], { scratch }) => {
    for (const kind of KINDS) await install(kind);
    const { model, program } = await serveAllWithModel(scratch, KINDS, MODEL_KEY);
    scriptSolutions(model, scratch, { [winner]: solutions.whole, [loser]: solutions.partial });
    const { id } = await program.json(
      ...['task', 'create', '--title', 'Double', '--prompt', 'Fix it. The code word is marzipan.'],
      ...['--repo', scratch.repository(doubling), '--check', JSON.stringify(nodeTest.argv)],
      ...['--agent', loser, '--race', winner, '--pick', 'best'],
    );
    const race = new RaceHandle(program, id);
    const entrantIds = await race.column('id');
    await expect.poll(() => race.column('phase'), SLOW).toEqual(['asking', 'asking']);
    for (const entrantId of entrantIds) await new TaskHandle(program, entrantId).chat('answer', { kind: 'allow_once' });

    const kept = await program.json('task', 'wait', id);
    expect(kept).toMatchObject({ agentId: winner, step: 'Review', verdict: 'proven' });
    expect(await program.json('race', 'show', id)).toMatchObject({
      winner: entrantIds[1],
      entrants: [
        { agentId: loser, outcome: 'verified', rank: 2, rivalTests: { passed: 2, failed: 1 } },
        { agentId: winner, outcome: 'verified', rank: 1, rivalTests: { passed: 1, failed: 0 } },
      ],
    });

    const [lastReply] = (await race.log()).at(-1).match(/REPLY-\d+/);
    await race.send('What was the code word?');
    expect((await program.json('task', 'wait', id)).sessions).toMatchObject([{ id: kept.sessions[0].id }]);
    const { history } = model.calls.find((call) => call.hasTools && call.history.includes('What was the code word?'));
    // With that tag, Taskproof would have retold the chat to an agent that had forgotten it.
    const remembered = ['marzipan', lastReply, '<earlier-conversation>'].map((text) => history.includes(text));
    expect(remembered).toEqual([true, true, false]);
    expect((await race.log()).at(-1)).toMatch(/^agent: .*REPLY-\d+$/s);
  },
);
