import clsx from 'clsx';
import { ChevronDown } from 'lucide-react';
import type { ComponentProps } from 'react';
import { boxedClass, controlClass } from './control-class';

/** The platform's own picker, which is the best one on a phone. `quiet` drops the box, for toolbars. */
export function Select({ quiet, className, ...props }: ComponentProps<'select'> & { quiet?: boolean }) {
  return (
    <span className={clsx('relative flex min-w-0 items-center', className)}>
      <select
        {...props}
        className={clsx(
          controlClass,
          'appearance-none truncate pr-7',
          quiet ? 'field-sizing-content pl-2 text-muted hover:bg-wash' : boxedClass,
        )}
      />
      <ChevronDown className="pointer-events-none absolute right-2 size-3.5 text-muted" />
    </span>
  );
}
