import type { Task } from '@/domain/task';
import { partOnDemand } from '../kit/on-demand';

const HoldBanner = partOnDemand(async () => (await import('../task/hold-banner')).HoldBanner);

/** Most of the time nothing holds a task, so the banner is loaded only when something does. */
export function HoldNotice({ task }: { task: Task }) {
  const isHeld = task.pendingMove !== null || task.blocker !== null || task.awaitsDependencies || task.awaitsSlot;
  return isHeld && <HoldBanner task={task} />;
}
