/** Runs work one piece at a time per key, in the order it was asked for. */
export class KeyedQueue {
  private readonly tails = new Map<string, Promise<unknown>>();
  private readonly waiting = new Map<string, Promise<unknown>>();

  run<T>(key: string, work: () => Promise<T>): Promise<T> {
    const result = (this.tails.get(key) ?? Promise.resolve()).then(work);
    const tail = Promise.allSettled([result]).then(() => {
      if (this.tails.get(key) === tail) this.tails.delete(key);
    });
    this.tails.set(key, tail);
    return result;
  }

  /** If work of the same `name` is still waiting for its turn, this shares its result and queues nothing. */
  runOrJoin<T>(key: string, work: () => Promise<T>, name = key): Promise<T> {
    const waiting = this.waiting.get(name);
    if (waiting) return waiting as Promise<T>;
    const result = this.run(key, () => {
      this.waiting.delete(name);
      return work();
    });
    this.waiting.set(name, result);
    return result;
  }

  /** An abort ends the wait for a turn at once. Work that has begun is waited for, so it must watch the signal itself. */
  runUnlessAborted<T>(key: string, signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const giveUp = () => reject(signal.reason);
      signal.addEventListener('abort', giveUp, { once: true });
      this.run(key, () => {
        signal.removeEventListener('abort', giveUp);
        signal.throwIfAborted();
        return work();
      }).then(resolve, reject);
    });
  }

  async drain() {
    while (this.tails.size > 0) await Promise.all(this.tails.values());
  }
}
