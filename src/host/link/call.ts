import { setMaxListeners } from 'node:events';
import { CallStream } from './call-stream';
import type { Message } from './messages';

const MOST_STREAMS = 4;

/** One end of a call that is under way. Until it returns, both ends can send events and streams of bytes. */
export class Call {
  private readonly listeners = new Map<string, (value: unknown) => void>();
  private readonly streams = new Map<string, CallStream>();
  private readonly cancellation = new AbortController();
  /** Aborted when the caller cancels, and when the call or its link is over. */
  readonly signal = this.cancellation.signal;
  private isOver = false;

  constructor(
    readonly id: number,
    private readonly sendOnLink: (message: Message) => void,
  ) {
    setMaxListeners(0, this.signal);
  }

  tell(name: string, value?: unknown) {
    this.send({ type: 'event', id: this.id, name, value });
  }

  /** An event that nobody listens for is dropped. A listener that throws closes the link. */
  on(name: string, listener: (value: unknown) => void) {
    this.listeners.set(name, listener);
  }

  /** The next event of that name. It fails once `signal` is aborted. */
  next(name: string) {
    return new Promise<unknown>((resolve, reject) => {
      this.on(name, resolve);
      void this.cancelled().then(() => reject(this.signal.reason));
    });
  }

  stream(name: string) {
    const known = this.streams.get(name);
    if (known) return known;
    if (this.streams.size >= MOST_STREAMS) throw new Error('it opened too many streams');
    const address = { id: this.id, stream: name };
    const stream = new CallStream({
      data: (bytes) => this.send({ type: 'data', ...address, bytes }),
      end: () => this.send({ type: 'end', ...address }),
      taken: (count) => this.send({ type: 'taken', ...address, count }),
    });
    this.streams.set(name, stream);
    if (this.isOver) stream.closeWithCall();
    return stream;
  }

  /** Asks the other end to stop. It still returns. */
  cancel() {
    if (!this.signal.aborted) this.send({ type: 'cancel', id: this.id });
    this.cancellation.abort();
  }

  /** Resolves once `signal` is aborted. */
  cancelled() {
    return new Promise<void>((resolve) => {
      if (this.signal.aborted) resolve();
      else this.signal.addEventListener('abort', () => resolve(), { once: true });
    });
  }

  receive(message: Message) {
    if (message.type === 'event') this.listeners.get(message.name)?.(message.value);
    if (message.type === 'data') this.stream(message.stream).receiveData(message.bytes);
    if (message.type === 'end') this.stream(message.stream).receiveEnd();
    if (message.type === 'taken') this.stream(message.stream).receiveTaken(message.count);
    if (message.type === 'cancel') this.cancellation.abort();
  }

  close() {
    this.isOver = true;
    this.cancellation.abort();
    for (const stream of this.streams.values()) stream.closeWithCall();
  }

  private send(message: Message) {
    if (!this.isOver) this.sendOnLink(message);
  }
}
