'use client';

import { type ReactNode, Suspense, useEffect } from 'react';
import { serverErrorIn } from '@/domain/api-error';
import { connect } from '@/store/connection';
import { followProject } from '@/store/feeds';
import { useRuntime } from '@/store/runtime-store';
import { useArrivals } from '../kit/departure';
import { QueryFallback } from '../kit/feedback';
import { onDemand } from '../kit/on-demand';
import { useLayerHistory } from '../kit/use-close-on-back';
import { useIsPhone } from '../kit/use-media';
import { OverlayOutlet } from '../palette/overlay-outlet';
import { usePushRenewal } from '../push/use-push-renewal';
import { EarlyCompletionOutlet } from '../task/early-completion';
import { usePresence } from '../team/use-presence';
import { ConnectionNotice, OutOfReach, useCatchUp, useRetries } from './connection-state';
import { withExtraMessages } from './extra-messages';
import { useMe, useSender } from './me';
import { PhoneNavigation, Sidebar } from './navigation';
import { NewTaskOutlet } from './new-task';
import { useServiceWorker } from './use-service-worker';
import { WindowTitle } from './window-title';

const RemovedScreen = onDemand(() => withExtraMessages(import('../account/removed-screen')));

/** Everything behind the sign-in: it holds the live connection, and shows a screen once the project has arrived. */
export function Shell({ children }: { children: ReactNode }) {
  const me = useMe();
  const isPhone = useIsPhone();
  const connected = useRuntime((state) => state.connected);
  const hasProject = useRuntime((state) => state.project.cursor !== null);
  const refusal = serverErrorIn(me.error)?.code;
  const isSignedOut = refusal === 'unauthorized';
  const isRemoved = refusal === 'forbidden' || refusal === 'not_found';
  const isSignedIn = me.data !== undefined && !isRemoved;
  const isOutOfReach = !isSignedIn && me.errorUpdateCount > 0 && !serverErrorIn(me.error);
  const { refetch } = me;

  useEffect(() => (isSignedIn ? connect() : undefined), [isSignedIn]);
  useEffect(followProject, []);
  useCatchUp(connected, useSender());
  useLayerHistory();
  useArrivals();
  usePresence();
  usePushRenewal(isSignedIn);
  useServiceWorker(hasProject);
  // A refused socket does not say why it closed, so ask.
  useEffect(() => {
    if (hasProject && !connected) void refetch();
  }, [hasProject, connected, refetch]);
  useRetries(isOutOfReach || (isSignedIn && !connected), refetch);
  useEffect(() => {
    if (isSignedOut) location.replace(`/sign-in?${new URLSearchParams({ next: location.pathname + location.search })}`);
  }, [isSignedOut]);

  if (isRemoved) {
    return (
      <Suspense>
        <RemovedScreen hasOthers={(me.data?.projects.length ?? 0) > 1} />
      </Suspense>
    );
  }
  return (
    <div className="flex h-dvh flex-col overflow-hidden pt-[env(safe-area-inset-top)] pr-[env(safe-area-inset-right)] pl-[env(safe-area-inset-left)]">
      {isSignedIn && !connected && <ConnectionNotice />}
      {hasProject || isOutOfReach ? (
        <>
          <div className="flex min-h-0 flex-1">
            {!isPhone && <Sidebar />}
            <main className="flex min-w-0 flex-1 flex-col bg-surface">{hasProject ? children : <OutOfReach />}</main>
          </div>
          {isPhone && <PhoneNavigation />}
          {hasProject && <WindowTitle />}
          <NewTaskOutlet />
          <EarlyCompletionOutlet />
          <OverlayOutlet />
        </>
      ) : (
        <QueryFallback query={{ ...me, error: isSignedOut ? null : me.error }} />
      )}
    </div>
  );
}
