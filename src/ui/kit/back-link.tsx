import clsx from 'clsx';
import { ChevronLeft } from 'lucide-react';
import { buttonClass } from './button';
import { Link } from './link';

export function BackLink({ href, label, className }: { href: string; label: string; className?: string }) {
  return (
    <Link href={href} aria-label={label} title={label} className={clsx(buttonClass('ghost'), 'min-w-8', className)}>
      <ChevronLeft className="size-5" />
    </Link>
  );
}
