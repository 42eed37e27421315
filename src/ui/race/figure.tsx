import clsx from 'clsx';
import type { ReactNode } from 'react';

/** A named value in a `<dl>`. */
export function Figure({ name, children, className }: { name: string; children: ReactNode; className?: string }) {
  return (
    <div className={clsx('min-w-0', className)}>
      <dt className="text-muted text-xs">{name}</dt>
      <dd className="wrap-anywhere font-medium tabular-nums">{children}</dd>
    </div>
  );
}

export function NoValue({ children = '–' }: { children?: string }) {
  return <span className="font-normal text-muted">{children}</span>;
}

interface ShareBarProps {
  /** From 0 to 1. */
  share: number;
  fillClass: string;
  restClass: string;
}

/** Only illustrates the figures beside it. */
export function ShareBar({ share, fillClass, restClass }: ShareBarProps) {
  return (
    <span aria-hidden className="mt-1.5 flex h-1.5 gap-0.5 *:rounded-full">
      {share > 0 && <span className={fillClass} style={{ flexGrow: share }} />}
      {share < 1 && <span className={restClass} style={{ flexGrow: 1 - share }} />}
    </span>
  );
}
