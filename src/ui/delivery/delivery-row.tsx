import clsx from 'clsx';
import type { ReactNode } from 'react';
import { type Look, StatusIcon } from '../kit/badge';

interface DeliveryRowProps {
  look: Look;
  title: string;
  /** One line each. */
  details?: (string | null | false)[];
  /** What can be done about it. */
  children?: ReactNode;
}

export function DeliveryRow({ look, title, details = [], children }: DeliveryRowProps) {
  const lines = details.filter((detail) => typeof detail === 'string');
  return (
    <div
      className={clsx(
        'wrap-anywhere grid grid-cols-[auto_1fr_auto] items-center gap-x-2.5 px-3 py-2',
        look.tone === 'warn' && 'bg-warn-wash',
      )}
    >
      <StatusIcon {...look} />
      <p className="font-medium">{title}</p>
      <div className="flex">{children}</div>
      {lines.map((line) => (
        <p key={line} className="col-span-2 col-start-2 mt-0.5 whitespace-pre-line text-muted text-xs">
          {line}
        </p>
      ))}
    </div>
  );
}
