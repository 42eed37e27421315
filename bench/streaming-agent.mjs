// An ACP agent that streams what its prompt asks for: `{ chunks, perSecond, startAt, prose, toolEvery }`.
import { createInterface } from 'node:readline';
import { setTimeout as pause } from 'node:timers/promises';
import { clockMs } from './measure.mjs';

const PROSE = `## What changed

The **parser** now keeps its place between calls, so a long \`input\` is read once, and the [guide](https://example.com) says how.

- Each token knows its line and its column
- An error names both, and the text around it

\`\`\`ts
export function read(text: string) {
  return text.split('\\n').map((line, index) => ({ line, index }));
}
\`\`\`

Nothing else calls the old function, so it is gone, and the tests that covered it now cover the new one.

`.match(/\S+\s*/g);

const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);

async function stream({ sessionId, prompt }) {
  const { chunks, perSecond, startAt = clockMs(), prose, toolEvery } = JSON.parse(/{.*}/.exec(prompt.at(-1).text));
  const update = (sessionUpdate, fields) =>
    send({ method: 'session/update', params: { sessionId, update: { sessionUpdate, ...fields } } });
  for (let index = 0; index < chunks; index++) {
    const wait = startAt + (index * 1000) / perSecond - clockMs();
    if (wait > 0) await pause(wait);
    if (index % toolEvery === 0) {
      const content = [{ type: 'content', content: { type: 'text', text: PROSE.join('').repeat(4) } }];
      update('tool_call', {
        toolCallId: `${index}`,
        title: `Read ${index}`,
        kind: 'read',
        status: 'completed',
        content,
      });
    }
    // Without prose, a chunk is its own number and the moment at which it was written.
    const text = prose ? PROSE[index % PROSE.length] : `${index}@${clockMs().toFixed(3)} `;
    update('agent_message_chunk', { content: { type: 'text', text } });
  }
  return { stopReason: 'end_turn' };
}

const handlers = {
  initialize: () => ({ protocolVersion: 1 }),
  'session/new': () => ({ sessionId: `${process.pid}` }),
  'session/prompt': stream,
};

createInterface({ input: process.stdin }).on('line', async (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id !== undefined) send({ id, result: await handlers[method](params) });
});
