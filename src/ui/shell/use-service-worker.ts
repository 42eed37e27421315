import { useEffect } from 'react';
import { useLanguage } from './language';

/** Browsers offer none over plain HTTP on a LAN. The worker stores only the catalogue that its address names. */
export function useServiceWorker(isWanted: boolean) {
  const language = useLanguage((current) => current?.code);
  useEffect(() => {
    if (!isWanted || !('serviceWorker' in navigator)) return;
    navigator.serviceWorker.register(`/sw.js?language=${language}`).catch(console.warn);
  }, [isWanted, language]);
}
