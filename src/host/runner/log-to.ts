import type { Call } from '../link/call';
import { WINDOW_BYTES } from '../link/call-stream';

/** Only the end of such a log is kept, so what a slow line cannot carry is left out. */
export function logTo(call: Call) {
  const log = call.stream('log');
  return (text: string) => void (log.writableLength < WINDOW_BYTES && log.write(text));
}
