import { useRouter } from 'next/navigation';
import { noteDeparture } from '../kit/departure';

/** Announces a move to the address in its `detail`. A screen with unsaved work cancels it. */
export const LEAVE_EVENT = 'taskproof:leave';

/** Goes to a screen without a link. */
export function useGo() {
  const router = useRouter();
  return (href: string) => {
    if (href === location.pathname) return;
    if (!dispatchEvent(new CustomEvent(LEAVE_EVENT, { detail: href, cancelable: true }))) return;
    noteDeparture(href);
    router.push(href);
  };
}
