import { AppError } from '@/domain/error';
import { Lanes } from '../../lanes';

/** For costly requests: each sender has one under way and a short queue, and is refused beyond `most` in all. */
export function oneAtATime(most: number, refusal: string) {
  const lanes = new Lanes();
  const queued = new Map<string, number>();
  return async <Result>(sender: string, work: () => Promise<Result>) => {
    const count = queued.get(sender) ?? 0;
    if (count >= most) throw new AppError('unavailable', `${refusal} Try again in a moment.`);
    queued.set(sender, count + 1);
    try {
      return await lanes.run(sender, work);
    } finally {
      const left = (queued.get(sender) ?? 1) - 1;
      if (left > 0) queued.set(sender, left);
      else queued.delete(sender);
    }
  };
}
