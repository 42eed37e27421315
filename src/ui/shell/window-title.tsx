import { usePathname } from 'next/navigation';
import { useEffect } from 'react';
import { useRuntime } from '@/store/runtime-store';
import { useWaitingCount } from '../needs-you/use-waiting-count';
import { taskIdIn } from '../shell/me';

const PRODUCT = 'Taskproof';

/** Names the open task in the browser's tab, after the count of Needs you, which so shows from another tab too. */
export function WindowTitle() {
  const pathname = usePathname();
  const count = useWaitingCount();
  const task = useRuntime(({ project }) => project.tasks[taskIdIn(pathname) ?? '']?.title);
  useEffect(() => {
    const name = task ? `${task} · ${PRODUCT}` : PRODUCT;
    document.title = count > 0 ? `(${count}) ${name}` : name;
    return () => {
      document.title = PRODUCT;
    };
  }, [count, task]);
  return null;
}
