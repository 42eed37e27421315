import { usePathname } from 'next/navigation';
import { useEffect } from 'react';

let isUnderWay = false;

export function noteDeparture(href: string) {
  isUnderWay = new URL(href, location.href).pathname !== location.pathname;
}

/** Another page has been asked for, and has not arrived. A write to the address would now cancel that. */
export const isDeparting = () => isUnderWay;

/** Called once, by the shell. */
export function useArrivals() {
  const pathname = usePathname();
  // The clean-up runs before any effect of the page that arrives.
  // biome-ignore lint/correctness/useExhaustiveDependencies: the router's own moves raise no event
  useEffect(
    () => () => {
      isUnderWay = false;
    },
    [pathname],
  );
}
