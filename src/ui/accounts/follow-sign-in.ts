import type { AccountAddress } from '@/domain/agent-account';
import type { TerminalFrame } from '@/domain/workspace';
import { addFeed } from '@/store/connection';

export function followSignIn(
  address: AccountAddress,
  onFrame: (frame: TerminalFrame) => void,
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
