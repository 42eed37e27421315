import { usePathname } from 'next/navigation';
import { useEffect } from 'react';
import { useRuntime } from '@/store/runtime-store';
import { useWaitingCount } from '../needs-you/use-waiting-count';
import { taskIdIn } from '../shell/me';

/** Names the open task in the browser's tab, after the count of Needs you, which so shows from another tab too. */
export function WindowTitle() {
  const pathname = usePathname();
  const count = useWaitingCount();
  const task = useRuntime(({ project }) => project.tasks[taskIdIn(pathname) ?? '']?.title);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the router puts its own title back with each page
  useEffect(() => {
    const name = task ? `${task} · Taskproof` : 'Taskproof';
    document.title = count > 0 ? `(${count}) ${name}` : name;
  }, [count, task, pathname]);
  return null;
}
