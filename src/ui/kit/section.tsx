import type { ReactNode } from 'react';

/** One part of a side panel. */
export function Section({ title, aside, children }: { title: string; aside?: ReactNode; children: ReactNode }) {
  return (
    <section aria-label={title} className="p-4">
      <header className="mb-2.5 flex items-center justify-between gap-3 text-muted text-xs">
        <h2 className="font-medium">{title}</h2>
        {aside}
      </header>
      {children}
    </section>
  );
}
