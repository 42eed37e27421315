import { useRouter } from 'next/navigation';
import { api, keyed } from '@/store/api';
import { rememberTasks } from '@/store/runtime-store';
import { useAction } from '../kit/use-action';
import { comparisonHref } from './links';

/** Starts the scripted race, which needs no account, and opens its comparison. */
export function useDemoRace() {
  const router = useRouter();
  return useAction(async () => {
    const task = await api.project.startDemoRace.mutate(keyed({}));
    rememberTasks([task]);
    router.push(comparisonHref(task.id));
  });
}
