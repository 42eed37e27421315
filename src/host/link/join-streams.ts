import type { Duplex } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { Call } from './call';

/** Carries a socket's bytes over a call, both ways, until the socket has closed or the call is over. */
export async function joinStreams(call: Call, socket: Duplex) {
  const stream = call.stream('socket');
  stream.pipe(socket.on('error', () => {}));
  // What the socket sent before it broke still goes out.
  const sent = pipeline(socket, stream).catch(() => {});
  await Promise.race([sent, call.cancelled()]);
  if (call.signal.aborted) socket.end(() => socket.destroy());
  else socket.destroy();
}

/** The calling end of that: a stream whose closing ends the call. */
export function streamOf(call: Call) {
  return call.stream('socket').once('close', () => call.cancel());
}
