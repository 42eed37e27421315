import { setImmediate } from 'node:timers/promises';
import type { HostProcess } from '@/host/host';

export interface PacedOutput {
  /** Null once the output has ended. */
  read(): Promise<Uint8Array | null>;
  close(): void;
}

/** An agent's output, read no further while `mayGoOn` is pending. The pipe then fills, and the agent waits. */
export function pacedOutput({ stdout, exited }: HostProcess, mayGoOn: () => Promise<void>): PacedOutput {
  const chunks = stdout[Symbol.asyncIterator]();
  let hasExited = false;
  let goOn = () => {};
  // What it leaves in the pipe is read at once, because the connection closes soon after the exit.
  void exited.then(() => {
    hasExited = true;
    goOn();
  });
  return {
    async read() {
      // An agent that is always ahead must not keep other requests from being served.
      if (stdout.readableLength > 0) await setImmediate();
      if (!hasExited) {
        await new Promise<void>((resolve) => {
          goOn = resolve;
          void mayGoOn().then(resolve);
        });
      }
      const { done, value } = await chunks.next();
      return done ? null : value;
    },
    close: () => void stdout.destroy(),
  };
}
