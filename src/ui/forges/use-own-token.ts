import type { Forge } from '@/domain/forge';
import { useMe } from '../shell/me';

export function useOwnToken(forge: Forge) {
  const myId = useMe().data?.id;
  return forge.personalTokens.find(({ userId }) => userId === myId);
}
