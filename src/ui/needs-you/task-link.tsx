import Link from 'next/link';
import { type PanelName, showPanel } from '../task/shown-panel';

export function TaskLink({ taskId, panel, title }: { taskId: string; panel: PanelName; title: string }) {
  return (
    <Link
      href={`/tasks/${taskId}`}
      prefetch={false}
      onClick={() => showPanel(taskId, panel)}
      className="target wrap-anywhere flex items-center font-medium underline-offset-2 hover:underline"
    >
      <span className="line-clamp-2 pointer-coarse:py-2.5">{title}</span>
    </Link>
  );
}
