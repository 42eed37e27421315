import type { LimitWait } from '@/domain/usage-limit';
import { useLimitTitle } from './use-limit-title';

/** For a row of Needs you, whose stored summary cannot know the reader's time zone. */
export function LimitLine({ wait }: { wait: LimitWait }) {
  return <p className="text-muted pointer-coarse:-mt-2">{useLimitTitle(wait)}</p>;
}
