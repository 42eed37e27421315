import clsx from 'clsx';
import { LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { type Tone, toneText, toneWash } from './tone';

export interface Look {
  icon: LucideIcon;
  tone: Tone;
}

export const busyLook: Look = { icon: LoaderCircle, tone: 'accent' };

export function StatusIcon({ icon: Icon, tone, className }: Look & { className?: string }) {
  return <Icon className={clsx(toneText[tone], Icon === LoaderCircle && 'motion-safe:animate-spin', className)} />;
}

/** A status as icon and word, so that colour is never its only sign. */
export function Badge({ children, ...look }: Look & { children: ReactNode }) {
  return (
    <span
      className={clsx(
        'relative inline-flex min-h-5.5 max-w-full shrink-0 items-center gap-1 rounded-xl pr-2 pl-1.5 font-medium text-xs',
        toneText[look.tone],
        toneWash[look.tone],
      )}
    >
      <StatusIcon {...look} className="size-3.5" />
      {children}
    </span>
  );
}
