import clsx from 'clsx';
import { buttonClass } from '../kit/button';
import { Link } from '../kit/link';
import { type PanelName, showPanel } from '../task/shown-panel';

/** Looks like a button, and opens a task at one of its panels. */
export function PanelLink({ taskId, panel, label }: { taskId: string; panel: PanelName; label: string }) {
  return (
    <Link
      href={`/tasks/${taskId}`}
      onClick={() => showPanel(taskId, panel)}
      className={clsx(buttonClass('secondary'), 'px-3')}
    >
      {label}
    </Link>
  );
}
