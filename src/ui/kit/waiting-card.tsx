import clsx from 'clsx';
import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

/** A longer text would cover the ways to answer it. */
const PINNED_CHARACTERS = 200;

interface WaitingCardProps {
  icon: LucideIcon;
  title: string;
  text: string;
  note?: string;
  className?: string;
  children: ReactNode;
}

/** What an agent asks of a person, above the ways to answer. It stays in view with them, past details of any length. */
export function WaitingCard({ icon: Icon, title, text, note, className, children }: WaitingCardProps) {
  return (
    <section
      aria-label={title}
      className={clsx('divide-y overflow-clip rounded-xl border border-warn/45 bg-raised shadow-card', className)}
    >
      <div
        role="alert"
        className={clsx(
          'bg-linear-to-b bg-raised from-warn-wash to-warn-wash px-3 py-2.5',
          text.length <= PINNED_CHARACTERS && 'sticky top-0 z-10',
        )}
      >
        <h3 className="flex items-center gap-1.5 font-medium text-warn text-xs">
          <Icon className="size-3.5" /> {title}
        </h3>
        <p className="wrap-anywhere mt-0.5 whitespace-pre-wrap font-medium">{text}</p>
        {note && <p className="mt-1 text-muted text-xs">{note}</p>}
      </div>
      {children}
    </section>
  );
}
