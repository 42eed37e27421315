// What a link carries. Every message belongs to one call.
import { Decoder, Encoder } from '@msgpack/msgpack';
import { z } from 'zod';
import { sentErrorSchema } from '../worker/received-error';
import { countValues } from './count-values';

/** Far more than the longest list of files or lines has. */
const MOST_VALUES = 4_000_000;

const id = z.int();
const stream = z.string();

const messageSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('call'), id, operation: z.string().max(100), args: z.unknown().optional() }),
  z.object({ type: z.literal('event'), id, name: z.string(), value: z.unknown().optional() }),
  z.object({ type: z.literal('data'), id, stream, bytes: z.instanceof(Uint8Array<ArrayBufferLike>) }),
  z.object({ type: z.literal('end'), id, stream }),
  /** The reader has taken this many more bytes. */
  z.object({ type: z.literal('taken'), id, stream, count: z.int().positive() }),
  z.object({ type: z.literal('cancel'), id }),
  z.object({ type: z.literal('return'), id, result: z.unknown().optional(), error: sentErrorSchema.optional() }),
]);

export type Message = z.infer<typeof messageSchema>;

const encoder = new Encoder({ ignoreUndefined: true });
const decoder = new Decoder();

export const encodeMessage = (message: Message) => encoder.encode(message);

export function decodeMessage(bytes: Uint8Array) {
  const count = countValues(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
  if (count > MOST_VALUES) throw new Error('it holds too many values');
  return messageSchema.parse(decoder.decode(bytes));
}
