// Many runners in one process. Each keeps the real link to the server, and answers as a runner whose checkouts never
// change and whose agents stream what their prompts ask for: `{ chunks, perSecond, startAt }`.
import { createInterface } from 'node:readline';
import { setTimeout as pause } from 'node:timers/promises';
import { pino } from 'pino';
import { systemClock } from '../src/common/clock';
import { ServerLink } from '../src/host/runner/server-link';
import { clockMs } from './measure.mjs';

const { serverUrl, tokens, head, tree, agents } = JSON.parse(process.env.SIMULATION);

async function stream(send, { sessionId, prompt }) {
  const { chunks, perSecond, startAt = clockMs() } = JSON.parse(/{.*}/.exec(prompt.at(-1).text));
  for (let index = 0; index < chunks; index++) {
    await pause(Math.max(0, startAt + (index * 1000) / perSecond - clockMs()));
    const update = { sessionUpdate: 'agent_message_chunk', content: { type: 'text', text: `${index} ` } };
    send({ method: 'session/update', params: { sessionId, update } });
  }
  return { stopReason: 'end_turn' };
}

async function playAgent(call) {
  const stdio = call.stream('stdio');
  const send = (message) => stdio.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const answers = {
    initialize: () => ({ protocolVersion: 1 }),
    'session/new': () => ({ sessionId: crypto.randomUUID() }),
    'session/prompt': (params) => stream(send, params),
  };
  createInterface({ input: stdio }).on('line', async (line) => {
    const { id, method, params } = JSON.parse(line);
    if (id !== undefined) send({ id, result: await answers[method](params) });
  });
  call.tell('started');
  await call.next('end').catch(() => {});
  call.tell('exited', { code: 0 });
}

function simulate(token, index) {
  /** By checkout. */
  const branches = new Map();
  const workerAnswers = {
    readStateWithPack: ({ path }) => ({
      answer: { state: { head, tree, branch: branches.get(path) }, isPartial: false },
      pack: null,
    }),
    readHistoryWithPack: () => ({ answer: { head, merging: [], madeHere: [] }, pack: null }),
    removeFolder() {},
  };
  const handlers = {
    openMirror: () => [head],
    make({ checkout }) {
      branches.set(checkout.path, checkout.branch);
      return { needsSetup: false, unconverted: [], notBroughtBack: [] };
    },
    inspect(_, call) {
      call.tell('found', null);
      return call.cancelled();
    },
    worker: ({ operation, args }) => workerAnswers[operation](...args),
    launch: (_, call) => playAgent(call),
  };
  const facts = {
    hostname: `simulated-${index}`,
    platform: 'none',
    slots: { agents, jobs: agents },
    sandboxProblem: null,
    folder: '/simulated',
    node: '/simulated/node',
    installation: '/simulated/taskproof',
    serverUrl,
    toolchain: '',
  };
  const logger = pino({ level: 'error' }, process.stderr);
  return new ServerLink({ token, clock: systemClock, logger, givesUp: true, async endStuckWork() {} }).serve(
    facts,
    handlers,
  );
}

await Promise.all(tokens.map(simulate));
