import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

/** Of a fixed height, so that the dialog's buttons stay put while someone types. */
export function ChoiceList({ label, children }: { label: string; children: ReactNode }) {
  return (
    <ul aria-label={label} className="flex h-64 shrink-0 flex-col overflow-y-auto rounded-lg border bg-canvas p-1">
      {children}
    </ul>
  );
}

interface ChoiceProps {
  icon: LucideIcon;
  name: string;
  description?: string;
  tag?: string;
  onChoose(): void;
}

export function Choice({ icon: Icon, name, description, tag, onChoose }: ChoiceProps) {
  return (
    <li>
      <button
        type="button"
        onClick={onChoose}
        className="target flex min-h-8 w-full items-center gap-2.5 rounded-md px-2 py-1 text-left hover:bg-wash focus-visible:-outline-offset-2"
      >
        <Icon className="text-muted" />
        <span className="min-w-0 flex-1">
          <span className="block truncate">{name}</span>
          {description && <span className="block truncate text-muted text-xs">{description}</span>}
        </span>
        {tag && <span className="shrink-0 text-muted text-xs">{tag}</span>}
      </button>
    </li>
  );
}

export function ListNote({ children }: { children: ReactNode }) {
  return <li className="wrap-anywhere px-2 py-2 text-muted">{children}</li>;
}
