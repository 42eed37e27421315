// The first message each way on a runner's socket, as JSON. The token and the version were checked before the upgrade.
import type { WebSocket } from 'ws';
import { z } from 'zod';
import { sandboxProblemText } from '@/domain/sandbox';
import { storableText } from '@/domain/storable';
import { FRAME_BYTES } from './link';

/** A runner whose link has been broken for this long ends all its work. */
export const RUNNER_LEASE_MS = 45_000;
/** The server waits longer, since the runner may notice a break later, and needs time to end its programs. */
export const SERVER_LEASE_MS = 65_000;
const HANDSHAKE_MS = 15_000;

/** The code with which a socket is closed whose link will not be taken up again. */
export const CLOSED_FOR_GOOD = 4000;
export const TOKEN_IN_USE = 4001;

export const SOCKET_OPTIONS = { maxPayload: 4 * FRAME_BYTES, perMessageDeflate: false };

const words = z.string().max(1000).transform(storableText);
const path = z.string().regex(/^\/[^\0]{0,1000}$/);
const slots = z.int().min(1).max(1_000_000);

/** Those parts that become paths or words on a screen have bounds: a container's agent can speak for its runner. */
export const helloSchema = z.object({
  link: z.object({ id: z.string(), received: z.int() }).nullable(),
  facts: z.object({
    hostname: words,
    platform: words,
    slots: z.object({ agents: slots, jobs: slots }),
    sandboxProblem: z
      .object({ cause: z.enum(Object.keys(sandboxProblemText) as (keyof typeof sandboxProblemText)[]), detail: words })
      .nullable(),
    /** Its data folder. */
    folder: path,
    node: path,
    installation: path,
    /** The address under which it reaches the server. */
    serverUrl: z.url(),
    /** A digest of what decides a set-up's result there. */
    toolchain: words,
  }),
});

export type Hello = z.infer<typeof helloSchema>;
export type RunnerFacts = Hello['facts'];

/** It takes up the hello's link, or begins one. A link that the server does not know gets `CLOSED_FOR_GOOD` instead. */
export const welcomeSchema = z.object({ link: z.object({ id: z.string(), received: z.int() }) });

export type Welcome = z.infer<typeof welcomeSchema>;

/**
 * Calls `proceed` as the first message arrives, because more can follow in the same turn of the event loop. A socket
 * that sends none in time, or one that does not fit, is ended.
 */
export function onFirstMessage<Shape>(socket: WebSocket, schema: z.ZodType<Shape>, proceed: (first: Shape) => void) {
  const deadline = setTimeout(() => socket.terminate(), HANDSHAKE_MS);
  socket.once('close', () => clearTimeout(deadline));
  socket.once('message', (data) => {
    clearTimeout(deadline);
    let first: Shape;
    try {
      first = schema.parse(JSON.parse(data.toString()));
    } catch {
      return socket.terminate();
    }
    proceed(first);
  });
}
