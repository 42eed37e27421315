import type { ReactNode } from 'react';

export function SettingsSection({
  title,
  hint,
  action,
  children,
}: {
  title: string;
  hint: string;
  action?: ReactNode;
  children: ReactNode;
}) {
  return (
    <section aria-label={title}>
      <header className="mb-3 grid grid-cols-[1fr_auto] items-center gap-x-4 gap-y-1">
        <h2 className="font-semibold text-base">{title}</h2>
        <div>{action}</div>
        <p className="col-span-2 text-muted">{hint}</p>
      </header>
      <ul className="divide-y rounded-xl border bg-raised shadow-card">{children}</ul>
    </section>
  );
}
