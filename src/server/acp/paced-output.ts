import { setImmediate } from 'node:timers/promises';
import type { HostProcess } from '@/host/host';

/**
 * An agent's output, read no further while `mayGoOn` is pending. The pipe then fills, and the agent waits.
 * The SDK reads whatever it is given without pause, so the waiting must happen before it.
 */
export function pacedOutput({ stdout, exited }: HostProcess, mayGoOn: () => Promise<void>) {
  const chunks = stdout[Symbol.asyncIterator]();
  let hasExited = false;
  let goOn = () => {};
  // What it leaves in the pipe is read at once, because the connection closes soon after the exit.
  void exited.then(() => {
    hasExited = true;
    goOn();
  });
  return new ReadableStream<Uint8Array>({
    async pull(controller) {
      const { done, value } = await chunks.next();
      if (done) return controller.close();
      controller.enqueue(value);
      // Lets the messages in this chunk be handled, and other requests be served.
      await setImmediate();
      if (hasExited) return;
      await new Promise<void>((resolve) => {
        goOn = resolve;
        void mayGoOn().then(resolve);
      });
    },
    cancel: () => void stdout.destroy(),
  });
}
