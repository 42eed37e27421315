import fc from 'fast-check';
import { expect, test } from 'vitest';
import { prependPage, reduceChat, textSoFar } from './chat-state';

const message = (position, text = '') => ({ id: `m${position}`, position, text, body: { kind: 'agent' } });
const snapshot = (...messages) => ({ type: 'snapshot', cursor: 0, snapshot: { messages, requests: [], queue: [] } });

test('however chunks, commits, repeats and reconnects interleave, the text shown is a prefix that ends whole', () => {
  const steps = fc.array(
    fc.oneof(
      fc.string({ minLength: 1 }).map((chunk) => ({ chunk })),
      fc.constantFrom('commit', 'repeat', 'drop', 'reconnect'),
    ),
    { size: 'medium' },
  );
  fc.assert(
    fc.property(steps, (script) => {
      let chat = reduceChat(undefined, snapshot(message(1)));
      let [said, stored, isConnected] = ['', 0, true];
      const [log, seen] = [[], []];
      const deliver = (frame) => {
        if (isConnected && seen.push(frame)) chat = reduceChat(chat, frame);
      };
      const unstored = () => ({ messageId: 'm1', offset: stored, text: said.slice(stored) });

      for (const step of [...script, 'reconnect', 'commit']) {
        if (step.chunk) {
          deliver({ type: 'text', span: { messageId: 'm1', offset: said.length, text: step.chunk } });
          said += step.chunk;
        } else if (step === 'commit') {
          log.push({ type: 'event', cursor: log.length + 1, event: { type: 'message.extended', span: unstored() } });
          stored = said.length;
          deliver(log.at(-1));
        } else if (step === 'repeat') {
          for (const frame of seen.slice(-2).filter(({ type }) => type !== 'tails')) chat = reduceChat(chat, frame);
        } else {
          isConnected = step === 'reconnect';
          for (const frame of [...log.slice(chat.cursor), { type: 'tails', spans: [unstored()] }]) deliver(frame);
        }
        const shown = textSoFar(chat.messages[0], chat.tails.m1);
        expect(shown).toBe(isConnected ? said : said.slice(0, shown.length));
      }
      expect([chat.messages[0].text, chat.tails]).toEqual([said, {}]);
    }),
  );
});

test.each([
  { type: 'tails', spans: [{ messageId: 'm1', offset: 4, text: 'two' }] },
  { type: 'text', span: { messageId: 'm1', offset: 4, text: 'two' } },
])('a $type frame that its own commit overtook leaves no tail', (frame) => {
  expect(reduceChat(reduceChat(undefined, snapshot(message(1, 'one two'))), frame).tails).toEqual({});
});

test('an older page joins on only where it fits, with changes that overtook it', () => {
  const loaded = reduceChat(undefined, snapshot(message(3)));
  const chat = reduceChat(loaded, {
    type: 'event',
    cursor: 1,
    event: { type: 'message.put', message: message(1, 'newer') },
  });
  expect(prependPage(chat, [message(1)])).toBe(chat);
  expect(prependPage(chat, [message(1, 'older'), message(2)]).messages).toEqual([
    message(1, 'newer'),
    message(2),
    message(3),
  ]);
});
