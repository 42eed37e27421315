import { useEffect, useRef } from 'react';
import { isLive } from '@/domain/session';
import type { Task } from '@/domain/task';
import { moveDraft } from '@/store/drafts';

/** When another chat takes the task over and the old one ends, what was being typed goes along, as its queue does. */
export function useCarriedDraft({ sessions }: Task) {
  const primaryId = sessions.find(({ primary }) => primary)?.id;
  const before = useRef(primaryId);
  useEffect(() => {
    const old = sessions.find(({ id }) => id === before.current);
    if (old && primaryId && old.id !== primaryId && !isLive(old.state)) moveDraft(old.id, primaryId);
    before.current = primaryId;
  }, [sessions, primaryId]);
}
