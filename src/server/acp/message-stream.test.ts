import { PassThrough } from 'node:stream';
import * as acp from '@agentclientprotocol/sdk';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { messageStream } from './message-stream';

const notification = (update: object) => ({ method: 'session/update', params: { sessionId: 's', update } });
const chunk = (content: unknown, fields = {}) =>
  notification({ sessionUpdate: 'agent_message_chunk', content, ...fields });
const text = (words: unknown) => ({ type: 'text', text: words });

const anyMessage = fc.constantFrom(
  chunk(text('plain 字')),
  chunk(text('thought'), { sessionUpdate: 'agent_thought_chunk', messageId: 'm', _meta: { from: 'subagent' } }),
  chunk(text('odd id'), { messageId: 7 }),
  chunk(text('odd meta'), { _meta: [] }),
  chunk({ ...text('annotated'), annotations: { priority: 1 } }),
  chunk({ type: 'resource_link', name: 'a', uri: 'file:///a' }),
  chunk(text(7)),
  chunk(null),
  notification({ sessionUpdate: 'tool_call', toolCallId: 't', title: 'Look' }),
  {
    id: 'ask',
    method: 'session/request_permission',
    params: { sessionId: 's', toolCall: { toolCallId: 't' }, options: [] },
  },
  { id: 0, result: { stopReason: 'end_turn' } },
);

/** What a client hears of these messages, when its reads are `size` bytes long. */
async function hear(messages: object[], size: number, takesTextDirectly: boolean) {
  const heard: unknown[] = [];
  const bytes = Buffer.from(messages.map((message) => JSON.stringify({ jsonrpc: '2.0', ...message })).join('\n'));
  let position = 0;
  const output = {
    async read() {
      position += size;
      return position - size < bytes.length ? bytes.subarray(position - size, position) : null;
    },
    close() {},
  };
  const onUpdate = (params) => heard.push(params);
  const connection = acp
    .client({ name: 'test' })
    .onNotification('session/update', ({ params }) => onUpdate(params))
    .onRequest('session/request_permission', () => {
      heard.push('request');
      return { outcome: { outcome: 'cancelled' } };
    })
    .connect(messageStream(new PassThrough().resume(), output, takesTextDirectly ? onUpdate : undefined));
  const reply = connection.agent.request('session/prompt', { sessionId: 's', prompt: [] }).then(
    () => heard.push('reply'),
    () => {},
  );
  await Promise.all([connection.closed, reply]);
  return heard;
}

test('text that passes the SDK by is heard as the SDK would give it, and in the same order', async () => {
  // The SDK logs each message that it drops.
  const logged = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => logged.mockRestore());
  await fc.assert(
    fc.asyncProperty(fc.array(anyMessage), fc.constantFrom(7, 200, 65_536), async (messages, size) => {
      expect(await hear(messages, size, true)).toEqual(await hear(messages, size, false));
    }),
    { numRuns: 100 },
  );
  const turn = [chunk(text('one')), { id: 0, result: { stopReason: 'end_turn' } }, chunk(text('two'))];
  expect(await hear(turn, 65_536, true)).toEqual([turn[0].params, 'reply', turn[2].params]);
});
