import type { Session } from '@/domain/session';
import { api, keyed } from '@/store/api';
import { useAction } from '../kit/use-action';

/**
 * Stops the turn that is on screen, and never a later one. Give its button `key={session.turn}`, so that
 * `StrayTapGuard` keeps a second tap from stopping the next turn.
 */
export const useStop = ({ taskId, id: sessionId, turn }: Session) =>
  useAction(() => api.chat.stop.mutate(keyed({ taskId, sessionId, turn })));
