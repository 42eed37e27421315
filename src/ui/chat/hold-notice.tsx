import type { Task } from '@/domain/task';
import { partOnDemand } from '../kit/on-demand';
import { withExtraMessages } from '../shell/extra-messages';

const HoldBanner = partOnDemand(async () => (await withExtraMessages(import('../task/hold-banner'))).HoldBanner);

/** Most of the time nothing holds a task, so the banner is loaded only when something does. */
export function HoldNotice({ task }: { task: Task }) {
  const isHeld = task.pendingMove !== null || task.blocker !== null || task.awaitsDependencies || task.awaitsSlot;
  return isHeld && <HoldBanner task={task} />;
}
