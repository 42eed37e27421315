import { Hourglass } from 'lucide-react';
import { useTranslations } from 'use-intl';
import type { WaitingWork } from '@/domain/capacity';
import { useRuntime } from '@/store/runtime-store';
import type { Look } from '../kit/badge';

export const waitingLook: Look = { icon: Hourglass, tone: 'neutral' };

/** Says where the first such work stands in the queue for slots. Null if none waits. */
export function useSlotWait(matches: (work: WaitingWork) => boolean) {
  const t = useTranslations('status');
  // Plain values, so that a card is drawn again only when its own place changes.
  const purpose = useRuntime(({ project }) => project.slotQueue.find(matches)?.purpose);
  const position = useRuntime(({ project }) => project.slotQueue.find(matches)?.position);
  return purpose && position ? t('waitingForSlot', { purpose, position }) : null;
}
