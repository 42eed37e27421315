import type { ComponentProps, ReactNode } from 'react';
import { QueryFallback } from '../kit/feedback';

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

export function SettingsRow({ label, hint, children }: { label: string; hint?: ReactNode; children?: ReactNode }) {
  return (
    <li className="flex min-h-14 flex-wrap items-center gap-x-4 gap-y-2 px-4 py-2.5">
      <div className="wrap-anywhere min-w-0 flex-auto basis-20">
        <p className="font-medium">{label}</p>
        {hint && <p className="text-muted text-xs">{hint}</p>}
      </div>
      {children && <div className="flex items-center gap-2">{children}</div>}
    </li>
  );
}

interface ListFallbackProps {
  query: ComponentProps<typeof QueryFallback>['query'] & { data: unknown[] | undefined };
  empty?: string;
}

/** In place of a section's rows, while they load or when there are none. */
export function ListFallback({ query, empty }: ListFallbackProps) {
  if (query.data) return query.data.length === 0 && <li className="px-4 py-3 text-muted">{empty}</li>;
  return (
    <li>
      <QueryFallback query={query} />
    </li>
  );
}
