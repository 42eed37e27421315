import clsx from 'clsx';
import Link from 'next/link';
import { buttonClass } from '../kit/button';
import { type PanelName, showPanel } from '../task/shown-panel';

/** Looks like a button, and opens a task at one of its panels. */
export function PanelLink({ taskId, panel, label }: { taskId: string; panel: PanelName; label: string }) {
  return (
    <Link
      href={`/tasks/${taskId}`}
      prefetch={false}
      onClick={() => showPanel(taskId, panel)}
      className={clsx(buttonClass('secondary'), 'px-3')}
    >
      {label}
    </Link>
  );
}
