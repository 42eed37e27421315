// What a link carries. Every message belongs to one call.
import { Decoder, Encoder } from '@msgpack/msgpack';
import { z } from 'zod';
import { sentErrorSchema } from '../worker/received-error';

const id = z.int();
const stream = z.string();

const messageSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('call'), id, operation: z.string(), args: z.unknown().optional() }),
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

export const decodeMessage = (bytes: Uint8Array) => messageSchema.parse(decoder.decode(bytes));
