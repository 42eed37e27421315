// A worker and the host exchange lines of JSON over the worker's standard input and output.
import type { Readable } from 'node:stream';
import { AppError, type ErrorCode, messageOf } from '@/domain/error';
import type { Phrase } from '@/domain/phrase';

export interface WorkerRequest {
  id: number;
  operation: string;
  args: unknown[];
}

export interface WorkerReply {
  id: number;
  result?: unknown;
  error?: SentError;
}

/** `code` and `phrase` are set for an `AppError`. */
interface SentError {
  code?: Exclude<ErrorCode, 'unauthorized' | 'internal'>;
  phrase?: Phrase;
  message: string;
}

export function toSentError(error: unknown): SentError {
  const message = messageOf(error);
  if (!(error instanceof AppError) || error.code === 'unauthorized' || error.code === 'internal') return { message };
  return { code: error.code, phrase: error.phrase, message };
}

const NEWLINE = 0x0a;
const LONGEST_LINE_BYTES = 200_000_000;

export const toLine = (message: WorkerRequest | WorkerReply) => `${JSON.stringify(message)}\n`;

/** Unlike readline, it gives up on a line that never ends: a worker in a sandbox may have been taken over. */
export function readLines(input: Readable, onLine: (line: string) => void) {
  let pieces: Buffer[] = [];
  let bytes = 0;
  input.on('data', (chunk: Buffer) => {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      const line = Buffer.concat([...pieces, chunk.subarray(start, end)]).toString();
      pieces = [];
      bytes = 0;
      start = end + 1;
      onLine(line);
    }
    pieces.push(chunk.subarray(start));
    bytes += chunk.length - start;
    if (bytes > LONGEST_LINE_BYTES) input.destroy(new Error('it sent too much at once'));
  });
}
