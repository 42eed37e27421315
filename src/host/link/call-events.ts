import type { Call } from './call';
import type { OutgoingCall } from './calls';

/** An event that the runner sends before it returns. If it returns first, this fails as the call did. */
export function eventOf({ call, result }: OutgoingCall<unknown>, name: string) {
  const event = new Promise<unknown>((resolve, reject) => {
    call.on(name, resolve);
    result.then(() => reject(new Error('The runner ended the work early.')), reject);
  });
  event.catch(() => {});
  return event;
}

/** Each piece of text that a runner's program prints. */
export const onText = (call: Call, stream: string, listener: (text: string) => void) =>
  call.stream(stream).setEncoding('utf8').on('data', listener);
