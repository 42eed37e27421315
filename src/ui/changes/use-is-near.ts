import { type RefObject, useEffect, useState } from 'react';

/** Only below: what grows above the screen would move what is being read. */
const AHEAD = '0px 0px 100% 0px';

/** True from the moment that the element first comes close to being on screen. */
export function useIsNear(element: RefObject<HTMLElement | null>, startsNear: boolean) {
  const [isNear, setIsNear] = useState(startsNear);
  useEffect(() => {
    if (isNear || !element.current) return;
    const observer = new IntersectionObserver(
      (entries) => entries.some(({ isIntersecting }) => isIntersecting) && setIsNear(true),
      { root: element.current.closest('[data-changes]'), rootMargin: AHEAD },
    );
    observer.observe(element.current);
    return () => observer.disconnect();
  }, [element, isNear]);
  return isNear;
}
