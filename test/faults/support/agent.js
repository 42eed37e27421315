import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { FakeAgent } from '../../support/fake-agent.js';
import { randomFor } from './random.js';

/** Every prompt of the tests carries a mark of its own. */
export const markIn = (text) => text?.match(/<<([\w-]+)>>/)?.[1];
export const replyTo = (mark) => `Wrote ${mark}, and that is all.`;

const line = (message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`;
const raw = (text) => (turn) => turn.peer.socket.write(text);

/** Each is done in the middle of a turn. */
export const mischief = {
  exits: (turn) => turn.peer.exit(),
  'dies mid-line': (turn) => turn.peer.socket.end('{"jsonrpc":"2.0","method":"session/upd'),
  'is killed': ({ peer }) => !peer.socket.destroyed && process.kill(peer.pid, 'SIGKILL'),
  'prints prose': raw('npm WARN deprecated\n\n{ not json\n'),
  'prints bytes': raw(Buffer.from([0, 0xff, 0xfe, 0x1b, 0x5b, 0xc3, 0x0a])),
  'prints other JSON': raw('null\n42\n"text"\n[]\n[null]\n{}\n'),
  'nests without end': raw(`${'['.repeat(20_000)}${']'.repeat(20_000)}\n`),
  'answers nobody': raw(line({ id: 999_999, result: {} }) + line({ id: null, error: 'no' })),
  'calls nothing': raw(line({ id: {}, method: 7 }) + line({ method: 'session/update', params: null })),
  'asks badly': raw(line({ id: 'x', method: 'session/request_permission', params: { options: 1 } })),
  'sends wrong updates': (turn) =>
    turn
      .update('agent_message_chunk', { content: null })
      .update('tool_call_update', { toolCallId: 'never begun', status: 'completed', content: [{ type: 'diff' }] })
      .update('plan', { entries: [{ content: '\0', status: 'pending', priority: 'high' }, 7] })
      .update('usage_update', { used: 1e300, size: -1, cost: { amount: 1e300, currency: '\0' } })
      .update('unheard_of', {}),
  'sends unstorable text': (turn) =>
    turn.update('tool_call', { toolCallId: '\0', title: '\0\ud800', rawInput: { '\0': '\udc00' }, rawOutput: '\0' }),
  'sends a deep tool call': ({ peer, sessionId }) => {
    const update = { sessionUpdate: 'tool_call', toolCallId: 'deep', title: 'Deep', rawInput: 'X', rawOutput: 'X' };
    const deep = `${'{"a":'.repeat(20_000)}1${'}'.repeat(20_000)}`;
    peer.socket.write(line({ method: 'session/update', params: { sessionId, update } }).replaceAll('"X"', deep));
  },
  'fails the turn': (turn) => turn.fail({ code: 'odd', message: { not: 'text' } }),
  'ends oddly': (turn) => turn.end({ toString: 1 }, { inputTokens: -1, outputTokens: 1e300, totalTokens: 'many' }),
};

/** A fake agent that plays by itself: it writes a file for each prompt, and says so word by word. */
export async function startAgent(scratch, writeMore) {
  const agent = await FakeAgent.start(scratch);
  agent.script = agent.argv[1];
  // With a child that never ends by itself, so that only ending the whole group leaves nothing.
  agent.argv = ['sh', '-c', 'sleep 3600 >/dev/null 2>&1 & exec "$@"', 'agent', ...agent.argv];
  /** What it will do wrong, one in each of the next turns. */
  agent.plots = [];
  const queue = agent.handlers['session/prompt'];
  agent.handlers['session/prompt'] = (params, peer) => {
    const reply = queue(params, peer);
    const turn = agent.turns.at(-1);
    scratch.note('the agent', 'turn', { mark: markIn(turn.text), folder: peer.cwd });
    play(turn, agent.plots.shift(), writeMore);
    return reply;
  };
  return agent;
}

async function play(turn, plot, writeMore) {
  const mark = markIn(turn.text) ?? 'unmarked';
  const random = randomFor(mark);
  try {
    writeFileSync(join(turn.peer.cwd, `${mark}.txt`), mark);
    writeMore(turn.peer.cwd, mark);
  } catch (error) {
    return turn.fail({ code: -32603, message: error.message });
  }
  for (const [index, word] of replyTo(mark).split(/(?= )/).entries()) {
    turn.say(word);
    if (index === 2) plot?.(turn);
    await pause(random.below(120));
  }
  turn.end();
}
