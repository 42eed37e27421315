import clsx from 'clsx';
import { type Rate, shareOf } from '@/domain/scoreboard';

const percent = (share: number) => `${100 * share}%`;

/** A scale from never to always, with a mark for the share and a band for its likely range. Too few cases leave it empty. */
export function RateBar({ rate, className }: { rate: Rate; className: string }) {
  const known = shareOf(rate);
  return (
    <div aria-hidden className={clsx('relative h-1.5 rounded-full bg-wash', className)}>
      {known && (
        <>
          <div
            className="absolute inset-y-0 rounded-full bg-current opacity-30"
            style={{ left: percent(known.low), width: percent(known.high - known.low) }}
          />
          <div
            className="absolute -inset-y-0.5 w-0.75 -translate-x-1/2 rounded-full bg-current"
            style={{ left: percent(known.share) }}
          />
        </>
      )}
    </div>
  );
}
