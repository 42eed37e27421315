import { Link } from '../kit/link';
import { type PanelName, showPanel } from '../task/shown-panel';

export interface TaskLinkProps {
  taskId: string;
  /** The chat to open, of a task that may have several, or the thread to show. */
  place?: { chat: string } | { thread: string };
  panel: PanelName;
  title: string;
}

export function TaskLink({ taskId, place, panel, title }: TaskLinkProps) {
  return (
    <Link
      href={place ? `/tasks/${taskId}?${new URLSearchParams(place)}` : `/tasks/${taskId}`}
      onClick={() => showPanel(taskId, panel)}
      className="target wrap-anywhere flex items-center font-medium underline-offset-2 hover:underline"
    >
      <span className="line-clamp-2 pointer-coarse:my-2.5">{title}</span>
    </Link>
  );
}
