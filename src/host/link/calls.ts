import { toSentError } from '../worker/protocol';
import { fromSentError } from '../worker/received-error';
import { Call } from './call';
import { decodeMessage, encodeMessage, type Message } from './messages';

/** What one end of a link offers the other, by name. */
export type Handlers = Record<string, (args: never, call: Call) => unknown>;

export type ArgsOf<Offered extends Handlers, Name extends keyof Offered> = Parameters<Offered[Name]>[0];

export interface OutgoingCall<Result> {
  call: Call;
  /** It need not be awaited. */
  result: Promise<Result>;
}

interface CallsOptions {
  /** The server's calls have even ids, and the runner's odd ones. */
  side: 'server' | 'runner';
  handlers: Handlers;
  mostIncoming: number;
  send(message: Uint8Array): void;
}

interface Caller {
  resolve(result: unknown): void;
  reject(error: Error): void;
}

/** The calls that are under way on one link, in both directions. `Offered` is what the other end handles. */
export class Calls<Offered extends Handlers> {
  private nextId: number;
  private readonly open = new Map<number, Call>();
  private readonly callers = new Map<number, Caller>();
  private readonly answering = new Set<Promise<void>>();
  private closedBecause: Error | null = null;

  constructor(private readonly options: CallsOptions) {
    this.nextId = options.side === 'server' ? 0 : 1;
  }

  start<Name extends keyof Offered & string>(operation: Name, args: ArgsOf<Offered, Name>) {
    const id = this.nextId;
    this.nextId += 2;
    const call = new Call(id, (message) => this.send(message));
    const result = new Promise<unknown>((resolve, reject) => {
      if (this.closedBecause) throw this.closedBecause;
      this.open.set(id, call);
      this.callers.set(id, { resolve, reject });
      this.send({ type: 'call', id, operation, args });
    });
    result.catch(() => {
      call.close();
      this.finish(id);
    });
    return { call, result } as OutgoingCall<Awaited<ReturnType<Offered[Name]>>>;
  }

  /** Throws if the other end broke the rules. */
  receive(bytes: Uint8Array) {
    if (this.closedBecause) return;
    const message = decodeMessage(bytes);
    if (message.type === 'call') return this.accept(message);
    if (message.type !== 'return') return this.open.get(message.id)?.receive(message);

    const caller = this.callers.get(message.id);
    if (!caller) return;
    this.finish(message.id);
    if (message.error) caller.reject(fromSentError(message.error));
    else caller.resolve(message.result);
  }

  /** Fails the calls that this end made, and cancels those that it answers. Resolves once they have stopped. */
  async close(cause: Error) {
    this.closedBecause ??= cause;
    for (const { reject } of this.callers.values()) reject(cause);
    for (const id of [...this.open.keys()]) this.finish(id);
    await Promise.all(this.answering);
  }

  private accept(message: Extract<Message, { type: 'call' }>) {
    if (this.open.has(message.id) || (message.id - this.nextId) % 2 === 0) throw new Error('it used a wrong id');
    const answer = this.answer(message).finally(() => this.answering.delete(answer));
    this.answering.add(answer);
  }

  private async answer({ id, operation, args }: Extract<Message, { type: 'call' }>) {
    const { handlers, mostIncoming } = this.options;
    const call = new Call(id, (message) => this.send(message));
    this.open.set(id, call);
    try {
      const handle = Object.hasOwn(handlers, operation) ? handlers[operation] : undefined;
      if (!handle) throw new Error(`There is no operation "${operation}".`);
      if (this.answering.size >= mostIncoming) throw new Error('Too many calls are under way.');
      this.send({ type: 'return', id, result: await handle(args as never, call) });
    } catch (error) {
      this.send({ type: 'return', id, error: toSentError(error) });
    }
    this.finish(id);
  }

  private finish(id: number) {
    this.open.get(id)?.close();
    this.open.delete(id);
    this.callers.delete(id);
  }

  private send(message: Message) {
    if (!this.closedBecause) this.options.send(encodeMessage(message));
  }
}
