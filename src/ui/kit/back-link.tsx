import clsx from 'clsx';
import { ChevronLeft } from 'lucide-react';
import Link from 'next/link';
import { buttonClass } from './button';

export function BackLink({ href, label, className }: { href: string; label: string; className?: string }) {
  return (
    <Link
      href={href}
      prefetch={false}
      aria-label={label}
      title={label}
      className={clsx(buttonClass('ghost'), 'min-w-8', className)}
    >
      <ChevronLeft className="size-5" />
    </Link>
  );
}
