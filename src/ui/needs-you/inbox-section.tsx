import type { ReactNode } from 'react';

export function InboxSection({ title, count, children }: { title: string; count: number; children: ReactNode }) {
  return (
    <section aria-label={title}>
      <h2 className="flex h-9 items-center gap-2 bg-canvas px-4 font-medium md:rounded-lg">
        {title} <span className="font-normal text-muted tabular-nums">{count}</span>
      </h2>
      <div className="divide-y">{children}</div>
    </section>
  );
}
