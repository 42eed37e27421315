import type { SignInFrame } from '@/domain/agent-account';
import type { SignInAddress } from '@/domain/agent-account-input';
import { addFeed } from '@/store/connection';

export interface SignInViewProps {
  /** It must keep its identity. */
  address: SignInAddress;
  onError(error: unknown): void;
}

export function followSignIn(
  address: SignInAddress,
  onFrame: (frame: SignInFrame) => void,
  onError: (error: unknown) => void,
) {
  let lastEventId: string | undefined;
  return addFeed((socket) =>
    socket.agents.followSignIn.subscribe(
      { ...address, lastEventId },
      {
        onError,
        onData({ id, data }) {
          lastEventId = id;
          onFrame(data);
        },
      },
    ),
  );
}
