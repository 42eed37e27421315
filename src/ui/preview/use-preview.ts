import { useEffect, useState } from 'react';
import type { PreviewFrame } from '@/domain/preview';
import { api, keyed } from '@/store/api';
import { addFeed } from '@/store/connection';
import { keepSignInTag } from '@/store/sign-in-tag';
import { useAction } from '../kit/use-action';

export interface PreviewAddress {
  taskId: string;
  repositoryId: string;
}

/** A checkout's preview, live, and what a member can do with it. */
export function usePreview({ taskId, repositoryId }: PreviewAddress, isReady: boolean) {
  const [frame, setFrame] = useState<PreviewFrame | null>(null);
  useEffect(() => {
    if (!isReady) return;
    return addFeed((socket, { onError }) =>
      socket.preview.follow.subscribe({ taskId, repositoryId }, { onError, onData: ({ data }) => setFrame(data) }),
    );
  }, [taskId, repositoryId, isReady]);

  const address = { taskId, repositoryId };
  const start = useAction(() => api.preview.start.mutate(address));
  const restart = useAction(() => api.preview.restart.mutate(keyed(address)));
  const stop = useAction(() => api.preview.stop.mutate(address));
  return { frame, start, restart, stop };
}

/** An address that opens the app at that path, once. */
export async function requestTicket(address: PreviewAddress, path: string) {
  const { url, signInTag } = await api.preview.ticket.mutate({ ...address, path, pageOrigin: location.origin });
  // Before any script of the app has run. A browser that signed in under an earlier release has no tag yet.
  if (signInTag) keepSignInTag(signInTag);
  return url;
}
