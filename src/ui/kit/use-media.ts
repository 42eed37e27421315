import { useCallback, useSyncExternalStore } from 'react';

function useMedia(query: string) {
  const subscribe = useCallback(
    (onChange: () => void) => {
      const list = matchMedia(query);
      list.addEventListener('change', onChange);
      return () => list.removeEventListener('change', onChange);
    },
    [query],
  );
  return useSyncExternalStore(
    subscribe,
    () => matchMedia(query).matches,
    () => false,
  );
}

/** Narrower than Tailwind's `md`, or a phone on its side. */
export const useIsPhone = () => useMedia('(width < 48rem), (height < 30rem) and (pointer: coarse)');

/** Tailwind's `xl` and up. */
export const useIsWide = () => useMedia('(width >= 80rem)');

export const useIsTouch = () => useMedia('(pointer: coarse)');
