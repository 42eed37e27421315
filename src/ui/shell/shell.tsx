'use client';

import { WifiOff } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { useTranslations } from 'use-intl';
import { serverErrorIn } from '@/domain/api-error';
import { connect } from '@/store/connection';
import { followProject } from '@/store/feeds';
import { useRuntime } from '@/store/runtime-store';
import { QueryFallback } from '../kit/feedback';
import { useIsPhone } from '../kit/use-media';
import { useMe } from './me';
import { PhoneNavigation, Sidebar } from './navigation';
import { NewTaskOutlet } from './new-task';

/** Everything behind the sign-in: it holds the live connection, and shows a screen once the project has arrived. */
export function Shell({ children }: { children: ReactNode }) {
  const t = useTranslations('shell');
  const me = useMe();
  const isPhone = useIsPhone();
  const connected = useRuntime((state) => state.connected);
  const hasProject = useRuntime((state) => state.project.cursor !== null);
  const isSignedIn = me.data !== undefined;
  const isSignedOut = serverErrorIn(me.error)?.code === 'unauthorized';
  const { refetch } = me;

  useEffect(() => (isSignedIn ? connect() : undefined), [isSignedIn]);
  useEffect(followProject, []);
  // A refused socket does not say why it closed, so ask.
  useEffect(() => {
    if (hasProject && !connected) void refetch();
  }, [hasProject, connected, refetch]);
  useEffect(() => {
    if (isSignedOut) location.replace(`/sign-in?${new URLSearchParams({ next: location.pathname })}`);
  }, [isSignedOut]);

  return (
    <div className="flex h-dvh flex-col overflow-hidden pt-[env(safe-area-inset-top)] pr-[env(safe-area-inset-right)] pl-[env(safe-area-inset-left)]">
      {isSignedIn && !connected && (
        <p
          role="status"
          className="pointer-events-none fixed top-2 left-1/2 z-50 flex -translate-x-1/2 animate-appear-late items-center gap-2 rounded-full border bg-raised px-3 py-1.5 text-warn shadow-float"
        >
          <WifiOff /> {t('reconnecting')}
        </p>
      )}
      {hasProject ? (
        <>
          <div className="flex min-h-0 flex-1">
            {!isPhone && <Sidebar />}
            <main className="flex min-w-0 flex-1 flex-col bg-surface">{children}</main>
          </div>
          {isPhone && <PhoneNavigation />}
          <NewTaskOutlet />
        </>
      ) : (
        <QueryFallback query={{ ...me, error: isSignedOut ? null : me.error }} />
      )}
    </div>
  );
}
