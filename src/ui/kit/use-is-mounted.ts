import { useEffect, useRef } from 'react';

/** For work that can outlast its component, such as a request from a dialog that is closed meanwhile. */
export function useIsMounted() {
  const isMounted = useRef(true);
  useEffect(() => {
    isMounted.current = true;
    return () => {
      isMounted.current = false;
    };
  }, []);
  return isMounted;
}
