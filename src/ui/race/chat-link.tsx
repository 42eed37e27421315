import clsx from 'clsx';
import type { ReactNode } from 'react';
import { buttonClass } from '../kit/button';
import { Link } from '../kit/link';
import { showPanel } from '../task/shown-panel';

interface ChatLinkProps {
  taskId: string;
  variant: 'primary' | 'secondary';
  children: ReactNode;
}

/** Looks like a button, and opens a task at its chat. */
export function ChatLink({ taskId, variant, children }: ChatLinkProps) {
  return (
    <Link
      href={`/tasks/${taskId}`}
      onClick={() => showPanel(taskId, 'chat')}
      className={clsx(buttonClass(variant), 'px-3')}
    >
      {children}
    </Link>
  );
}
