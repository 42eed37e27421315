import { Writable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import type { AnyMessage, Stream } from '@agentclientprotocol/sdk';
import { MessageReader } from './message-reader';

/** An agent's input and output as messages, which are handled in the order that it sent them. */
export function messageStream(input: Writable, output: ReadableStream<Uint8Array>): Stream {
  const writer = Writable.toWeb(input).getWriter();
  const reader = new MessageReader();
  let lastMethod: string | null = null;

  async function handOn(messages: Iterable<AnyMessage>, controller: TransformStreamDefaultController<AnyMessage>) {
    for (const message of messages) {
      // The SDK takes longer to hand over some methods than others, so a turn's reply could overtake its last update.
      const method = 'method' in message ? message.method : null;
      if (method !== lastMethod) await setImmediate();
      lastMethod = method;
      controller.enqueue(message);
    }
  }

  const messages = new TransformStream<Uint8Array, AnyMessage>({
    transform: (chunk, controller) => handOn(reader.read(chunk), controller),
    flush: (controller) => handOn(reader.endLine(), controller),
  });
  return {
    writable: new WritableStream({ write: (message) => writer.write(Buffer.from(`${JSON.stringify(message)}\n`)) }),
    readable: output.pipeThrough(messages),
  };
}
