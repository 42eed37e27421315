import { useEffect } from 'react';
import { useLocale } from 'use-intl';

export function usePushRenewal(isSignedIn: boolean) {
  const locale = useLocale();
  useEffect(() => {
    if (!isSignedIn || globalThis.Notification?.permission !== 'granted') return;
    import('./subscription').then(({ renewPush }) => renewPush(locale)).catch(console.warn);
  }, [isSignedIn, locale]);
}
