import { useEffect, useState } from 'react';
import type { Task } from '@/domain/task';
import { watchWorkspace } from '@/store/feeds';
import { useHasRole } from '../shell/me';

/** What the running check has printed so far. A viewer gets none. */
export function useLiveOutput({ id: taskId, proof: { runningCheckId } }: Task) {
  const [latest, setLatest] = useState<{ checkId: string; text: string } | null>(null);
  const isMember = useHasRole('member');
  useEffect(() => {
    if (!isMember) return;
    return watchWorkspace(taskId, (frame) => {
      if (frame.type === 'check_output' && frame.taskId === taskId) setLatest(frame);
    });
  }, [isMember, taskId]);
  // Clear the output when a check ends, so that its next run does not start by showing it.
  useEffect(() => {
    if (runningCheckId === null) setLatest(null);
  }, [runningCheckId]);
  return latest?.checkId === runningCheckId ? latest.text : '';
}
