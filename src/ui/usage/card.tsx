import clsx from 'clsx';
import type { ReactNode } from 'react';

interface CardProps {
  title: string;
  aside?: ReactNode;
  className?: string;
  children: ReactNode;
}

export function Card({ title, aside, className, children }: CardProps) {
  return (
    <section
      aria-label={title}
      className={clsx('min-w-0 rounded-xl border bg-raised px-4 pt-2.5 pb-4 shadow-card', className)}
    >
      <header className="mb-2 flex min-h-8 items-center justify-between gap-3">
        <h2 className="font-semibold">{title}</h2>
        {aside}
      </header>
      {children}
    </section>
  );
}
