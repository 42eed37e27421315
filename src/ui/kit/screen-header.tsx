import type { ReactNode } from 'react';

export function ScreenHeader({ title, children }: { title: string; children?: ReactNode }) {
  return (
    <header className="flex min-h-13 shrink-0 items-center gap-2 border-b bg-surface px-4 py-2">
      <h1 className="mr-auto pr-2 font-semibold text-[17px] md:text-sm">{title}</h1>
      {children}
    </header>
  );
}
