import Link from 'next/link';
import { type PanelName, showPanel } from '../task/shown-panel';

interface TaskLinkProps {
  taskId: string;
  /** The chat to open, of a task that may have several. */
  sessionId?: string;
  panel: PanelName;
  title: string;
}

export function TaskLink({ taskId, sessionId, panel, title }: TaskLinkProps) {
  return (
    <Link
      href={sessionId ? `/tasks/${taskId}?chat=${sessionId}` : `/tasks/${taskId}`}
      prefetch={false}
      onClick={() => showPanel(taskId, panel)}
      className="target wrap-anywhere flex items-center font-medium underline-offset-2 hover:underline"
    >
      <span className="line-clamp-2 pointer-coarse:py-2.5">{title}</span>
    </Link>
  );
}
