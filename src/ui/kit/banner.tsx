import clsx from 'clsx';
import type { ReactNode } from 'react';
import { type Look, StatusIcon } from './badge';

interface BannerProps {
  look: Look;
  title: string;
  hint: string;
  children?: ReactNode;
}

/** A state that stands in the way, with the ways to go on: side by side on a desktop, stacked on a phone. */
export function Banner({ look, title, hint, children }: BannerProps) {
  return (
    <section
      aria-label={title}
      className={clsx(
        'flex gap-3 rounded-xl border p-3 max-md:flex-col md:flex-wrap md:items-center',
        look.tone === 'warn' ? 'border-warn/45 bg-warn-wash' : 'bg-canvas',
      )}
    >
      <div className="flex min-w-0 flex-1 gap-2.5 md:basis-56">
        <StatusIcon {...look} className="mt-0.5 pointer-coarse:mt-1" />
        <div className="wrap-anywhere">
          <h2 className="font-medium">{title}</h2>
          <p className="max-h-24 overflow-y-auto text-muted text-xs">{hint}</p>
        </div>
      </div>
      {children && <div className="flex gap-2 max-md:flex-col max-md:*:min-h-11">{children}</div>}
    </section>
  );
}
