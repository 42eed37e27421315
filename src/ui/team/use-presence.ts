import { usePathname } from 'next/navigation';
import { useEffect, useEffectEvent, useRef, useSyncExternalStore } from 'react';
import { TYPING_MS } from '@/domain/presence';
import { api } from '@/store/api';
import { followPresence } from '@/store/feeds';
import { useRuntime } from '@/store/runtime-store';
import { taskIdIn } from '../shell/me';

function onVisibility(notify: () => void) {
  document.addEventListener('visibilitychange', notify);
  return () => document.removeEventListener('visibilitychange', notify);
}

/** Tells the server what this page shows. A hidden page shows nothing, and so its person gets pushes again. */
export function usePresence() {
  const taskId = taskIdIn(usePathname()) ?? null;
  const isHidden = useSyncExternalStore(
    onVisibility,
    () => document.hidden,
    () => true,
  );
  useEffect(() => (isHidden ? undefined : followPresence(taskId)), [taskId, isHidden]);
}

/** Returns a function to call on each change of the draft. A lost report is harmless: the last one simply expires. */
export function useTypingReport(taskId: string) {
  const reportedAt = useRef(0);
  function report(isTyping: boolean) {
    const isShown = Date.now() - reportedAt.current < (isTyping ? TYPING_MS / 2 : TYPING_MS);
    if (isShown === isTyping || useRuntime.getState().project.people.length < 2) return;
    reportedAt.current = isTyping ? Date.now() : 0;
    api.presence.type.mutate({ taskId, isTyping }).catch(() => {});
  }
  const stop = useEffectEvent(() => report(false));
  useEffect(() => () => stop(), []);
  return report;
}
