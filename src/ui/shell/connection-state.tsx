import { useQueryClient } from '@tanstack/react-query';
import { LoaderCircle, Unplug, WifiOff } from 'lucide-react';
import { useEffect, useEffectEvent, useState, useSyncExternalStore } from 'react';
import { useTranslations } from 'use-intl';
import { deliverOutbox } from '@/store/outbox';
import { Outbox } from '../chat/outbox';
import { StatusIcon } from '../kit/badge';
import { EmptyState } from '../kit/feedback';
import { toast } from '../kit/toast';
import { useErrorToast } from '../kit/use-error-text';

const RETRY_MS = 3000;
const NOTICE_DELAY_MS = 1000;

function onNetworkChange(notify: () => void) {
  const listeners = new AbortController();
  for (const type of ['online', 'offline']) addEventListener(type, notify, { signal: listeners.signal });
  return () => listeners.abort();
}

/** Used only to word a notice, never to skip a request: a server on this machine answers without any network. */
const useIsOffline = () => useSyncExternalStore(onNetworkChange, () => !navigator.onLine);

export function useRetries(isDue: boolean, retry: (options: { cancelRefetch: boolean }) => unknown) {
  useEffect(() => {
    if (!isDue) return;
    const timer = setInterval(() => retry({ cancelRefetch: false }), RETRY_MS);
    const stopListening = onNetworkChange(() => retry({ cancelRefetch: true }));
    return () => {
      clearInterval(timer);
      stopListening();
    };
  }, [isDue, retry]);
}

/** Mounted while the socket is down. Most breaks are over before anyone needs to hear of them. */
export function ConnectionNotice() {
  const t = useTranslations('shell');
  const isOffline = useIsOffline();
  const [hasLasted, setHasLasted] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setHasLasted(true), NOTICE_DELAY_MS);
    return () => clearTimeout(timer);
  }, []);
  if (!hasLasted) return null;
  return (
    <p
      role="status"
      className="flex shrink-0 animate-appear items-center justify-center gap-1.5 border-b bg-warn-wash py-1 font-medium text-warn text-xs"
    >
      <StatusIcon icon={isOffline ? WifiOff : LoaderCircle} tone="warn" className="size-3.5" />{' '}
      {t(isOffline ? 'offline' : 'reconnecting')}
    </p>
  );
}

/** In place of a screen, when the app was opened out of the server's reach. */
export function OutOfReach() {
  const t = useTranslations('shell');
  const isOffline = useIsOffline();
  return (
    <>
      <EmptyState
        icon={isOffline ? WifiOff : Unplug}
        title={t(isOffline ? 'offlineTitle' : 'unreachableTitle')}
        hint={t('awayHint')}
      />
      <div className="mx-auto w-full max-w-3xl p-2.5 empty:hidden md:p-4">
        <Outbox />
      </div>
    </>
  );
}

/** Each time the connection is up, waiting messages go out and reads that failed are made again. */
export function useCatchUp(connected: boolean, sender: string | undefined) {
  const t = useTranslations('outbox');
  const showError = useErrorToast();
  const tellRefusal = useEffectEvent((cause: unknown) =>
    cause ? void showError(cause, { title: t('refused') }) : toast.error(t('refused')),
  );
  const queries = useQueryClient();
  useEffect(() => {
    if (!connected || sender === undefined) return;
    void queries.refetchQueries({ type: 'active', predicate: ({ state }) => state.status === 'error' });
    return deliverOutbox(sender, tellRefusal);
  }, [connected, sender, queries]);
}
