import type { ReactNode } from 'react';

export function FormSection({ title, hint, children }: { title: string; hint?: string; children: ReactNode }) {
  return (
    <section aria-label={title} className="flex flex-col gap-4 border-t pt-5">
      <header>
        <h2 className="font-semibold text-base">{title}</h2>
        {hint && <p className="mt-0.5 text-muted">{hint}</p>}
      </header>
      {children}
    </section>
  );
}
