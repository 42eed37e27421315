import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';

export function WarningNote({ children }: { children: ReactNode }) {
  return (
    <div className="flex gap-2 rounded-lg bg-warn-wash px-3 py-2 text-xs">
      <span className="flex h-lh items-center text-warn">
        <TriangleAlert className="size-3.5" />
      </span>
      <div className="wrap-anywhere min-w-0 flex-1">{children}</div>
    </div>
  );
}
