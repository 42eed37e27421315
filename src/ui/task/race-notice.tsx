import type { Task } from '@/domain/task';
import { partOnDemand } from '../kit/on-demand';
import { withExtraMessages } from '../shell/extra-messages';

const RaceBanner = partOnDemand(async () => (await withExtraMessages(import('../race/race-banner'))).RaceBanner);

/** Few tasks have to do with a race, so the banner is loaded only for those. */
export function RaceNotice({ task }: { task: Task }) {
  return (task.race !== null || task.entrantOfId !== null) && <RaceBanner task={task} />;
}
