import clsx from 'clsx';
import type { LinesSubject } from '@/domain/comment';

const SHOWN_LINES = 6;

/** The last few of the lines that a thread is about, as they were when it began. */
export function QuotedLines({ subject: { lines, side } }: { subject: Pick<LinesSubject, 'lines' | 'side'> }) {
  const shown = lines.length > SHOWN_LINES ? ['⋯', ...lines.slice(1 - SHOWN_LINES)] : lines;
  return (
    <p
      className={clsx(
        'wrap-anywhere whitespace-pre-wrap px-3 py-1 font-mono text-xs/5',
        side === 'old' ? 'bg-bad-wash' : 'bg-wash',
      )}
    >
      {shown.join('\n')}
    </p>
  );
}

export function QuotedPlan({ quote }: { quote: string }) {
  return (
    <div className="bg-wash px-3 py-1.5">
      <p className="wrap-anywhere line-clamp-3 whitespace-pre-wrap text-muted text-xs">{quote}</p>
    </div>
  );
}
