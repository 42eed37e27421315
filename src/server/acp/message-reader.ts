import { type AnyMessage, MessageTooLargeError } from '@agentclientprotocol/sdk';
import { limits } from '@/domain/limits';
import { messagesInLine } from './messages-in-line';
import { keepUnknownUpdate } from './unknown-update';

const NEWLINE = 0x0a;

/** Finds the messages in an agent's output. Unlike the SDK's reader, it loses none to other text on the same line. */
export class MessageReader {
  private pieces: Uint8Array[] = [];
  private bytes = 0;

  /** Yields the messages of each line that the chunk completes, and throws at a line that is too long. */
  *read(chunk: Uint8Array): Generator<AnyMessage> {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, start)) {
      this.keep(chunk.subarray(start, end));
      yield* this.endLine();
      start = end + 1;
    }
    if (start < chunk.length) this.keep(chunk.subarray(start));
  }

  /** Call it when the output ends, for a last line without a newline. */
  endLine() {
    const line = Buffer.concat(this.pieces).toString();
    this.pieces = [];
    this.bytes = 0;
    return messagesInLine(line).map(keepUnknownUpdate);
  }

  private keep(piece: Uint8Array) {
    this.pieces.push(piece);
    this.bytes += piece.length;
    if (this.bytes > limits.agentLineBytes) throw new MessageTooLargeError(limits.agentLineBytes);
  }
}
