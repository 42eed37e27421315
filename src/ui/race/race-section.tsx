import type { ReactNode } from 'react';

/** One part of the comparison. */
export function RaceSection({ title, hint, children }: { title: string; hint: string; children: ReactNode }) {
  return (
    <section aria-label={title} className="flex flex-col gap-3">
      <header>
        <h2 className="font-semibold text-[15px]">{title}</h2>
        <p className="text-muted text-xs">{hint}</p>
      </header>
      {children}
    </section>
  );
}

export function NothingYet({ children }: { children: string }) {
  return <p className="rounded-xl border border-edge border-dashed p-5 text-center text-muted">{children}</p>;
}
