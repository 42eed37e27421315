// An ACP agent that runs each prompt as a shell command, and answers with what that printed.
import { spawnSync } from 'node:child_process';
import { createInterface } from 'node:readline';

const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));

const handlers = {
  initialize: () => ({ protocolVersion: 1, agentCapabilities: { sessionCapabilities: { resume: {} } } }),
  'session/new': () => ({ sessionId: 'shell' }),
  'session/resume': () => ({}),
  'session/prompt'({ sessionId, prompt }) {
    const command = prompt.findLast(({ type }) => type === 'text').text;
    const { stdout } = spawnSync('sh', ['-c', `exec 2>&1\n${command}`], { encoding: 'utf8' });
    const update = { sessionUpdate: 'agent_message_chunk', content: { type: 'text', text: `>${stdout}` } };
    send({ method: 'session/update', params: { sessionId, update } });
    return { stopReason: 'end_turn' };
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id !== undefined) send({ id, result: handlers[method]?.(params) ?? {} });
}
