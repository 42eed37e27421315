import { Writable } from 'node:stream';
import type { AnyMessage, SessionNotification, Stream } from '@agentclientprotocol/sdk';
import { MessageReader } from './message-reader';
import type { PacedOutput } from './paced-output';
import { plainTextIn } from './plain-text-chunk';

/**
 * An agent's input and output as messages for the SDK. Chunks of plain text, which are nearly all that an agent sends,
 * go to `onText` instead, because the SDK takes longer over one than it takes to send it to ten viewers.
 *
 * Nothing is read ahead, and the SDK asks for a message only when it has handled the one before. That keeps the order.
 */
export function messageStream(
  input: Writable,
  output: PacedOutput,
  onText?: (notification: SessionNotification) => void,
): Stream {
  const writer = Writable.toWeb(input).getWriter();
  const reader = new MessageReader();
  let unread: Iterator<AnyMessage> = [].values();
  let hasEnded = false;
  let isCancelled = false;

  async function pull(controller: ReadableStreamDefaultController<AnyMessage>) {
    while (!isCancelled) {
      const { done, value: message } = unread.next();
      if (done && hasEnded) return controller.close();
      if (done) {
        const chunk = await output.read();
        hasEnded = chunk === null;
        unread = chunk ? reader.read(chunk) : reader.endLine().values();
        continue;
      }
      const text = onText && plainTextIn(message);
      if (!text) return controller.enqueue(message);
      try {
        onText(text);
      } catch (error) {
        // As in the SDK, a handler that fails does not end the conversation.
        console.error('Could not handle the agent’s text', error);
      }
    }
  }

  function cancel() {
    isCancelled = true;
    output.close();
  }

  return {
    writable: new WritableStream({ write: (message) => writer.write(Buffer.from(`${JSON.stringify(message)}\n`)) }),
    readable: new ReadableStream({ pull, cancel }, { highWaterMark: 0 }),
  };
}
