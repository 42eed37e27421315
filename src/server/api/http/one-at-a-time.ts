import { KeyedQueue } from '@/common/keyed-queue';
import { AppError } from '@/domain/error';
import { type Phrase, phrase } from '@/domain/phrase';

/** For costly requests: each sender has one under way and a short queue, and is refused beyond `most` in all. */
export function oneAtATime(most: number, refusal: Phrase) {
  const queue = new KeyedQueue();
  const queued = new Map<string, number>();
  return async <Result>(sender: string, work: () => Promise<Result>) => {
    const count = queued.get(sender) ?? 0;
    if (count >= most) throw new AppError('unavailable', phrase`${refusal} Try again in a moment.`);
    queued.set(sender, count + 1);
    try {
      return await queue.run(sender, work);
    } finally {
      const left = (queued.get(sender) ?? 1) - 1;
      if (left > 0) queued.set(sender, left);
      else queued.delete(sender);
    }
  };
}
