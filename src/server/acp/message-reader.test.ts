import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MessageReader } from './message-reader';

function readAll(text: string, chunkBytes = Number.POSITIVE_INFINITY) {
  const reader = new MessageReader();
  const bytes = Buffer.from(text);
  const messages = [];
  for (let start = 0; start < bytes.length; start += chunkBytes)
    messages.push(...reader.read(bytes.subarray(start, start + chunkBytes)));
  return [...messages, ...reader.endLine()];
}

const reply = { jsonrpc: '2.0', id: 1, result: {} };

const anyText = fc.string({ unit: fc.constantFrom('{', '}', '"', '\\', ':', '[', ' ', 'a', '字', '\n', '\r') });
const anyNoise = fc.oneof(
  anyText,
  fc.constantFrom('\n', '\r\n', '\uFEFF', '\x1b[0m', '\x1b]0;title\x07', 'Loading…', '{"progress":1', '{"log":"cut'),
  fc.constantFrom('null\n', '[]\n', '{"id":1,"result":"no reply"}', '{"id":2,"method":"GET"}\n'),
);
const anyMessage = anyText.chain((text) =>
  fc.constantFrom(
    { jsonrpc: '2.0', id: 1, result: { text } },
    { method: 'note', params: { text, quoted: reply }, jsonrpc: '2.0' },
  ),
);

test('whatever is printed around and between messages costs none, however the output is cut up', () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(anyNoise, anyMessage)), fc.integer({ min: 1, max: 200 }), (parts, chunkBytes) => {
      const text = parts.map(([noise, message]) => noise + JSON.stringify(message)).join('');
      expect(readAll(`${text}Bye`, chunkBytes)).toEqual(parts.map(([, message]) => message));
    }),
  );
});

test('a message that a log entry quotes is none', () => {
  const entry = JSON.stringify({ level: 'debug', sent: reply });
  expect(readAll(`${entry}\n12:00 ${entry}\n`)).toEqual([]);
});

test('a line of endless false starts is given up, and the next one is read', () => {
  expect(readAll(`${'{"a":'.repeat(200_000)}\n${JSON.stringify(reply)}`)).toEqual([reply]);
});
