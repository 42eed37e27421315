import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { limits } from '@/domain/limits';
import type { Message } from '@/domain/message';
import { api } from '@/store/api';
import { useChat, useChatAddress } from '../chat/chat-context';

type Address = ReturnType<typeof useChatAddress>;

const readBefore = async (address: Address, before: number, limit: number = limits.transcriptPage) =>
  (await api.chat.transcript.query({ ...address, before, limit })).messages;

/** A page is filled from its end, and stops at its limit in bytes. One that leaves a gap is asked for again, shorter. */
async function readAfter(address: Address, after: number, limit: number = limits.transcriptPage): Promise<Message[]> {
  const page = (await readBefore(address, after + limit + 1, limit)).filter(({ position }) => position > after);
  const gap = (page[0]?.position ?? after + 1) - after - 1;
  return gap > 0 ? readAfter(address, after, gap) : page;
}

async function readAround(address: Address, position: number) {
  const half = limits.transcriptPage / 2;
  return (await Promise.all([readBefore(address, position + 1, half), readAfter(address, position, half)])).flat();
}

/**
 * The messages around a position, however far back it is. The store holds only a chat's end, and takes over where
 * these reach it. Reading them changes nothing.
 */
export function useMessagesAround(position: number) {
  const address = useChatAddress();
  const live = useChat((chat) => chat.messages) ?? [];
  const first = useQuery({
    queryKey: ['messages around', address.sessionId, position],
    queryFn: () => readAround(address, position),
    gcTime: 0,
    staleTime: Infinity,
  });
  const [earlier, setEarlier] = useState<Message[]>([]);
  const [later, setLater] = useState<Message[]>([]);

  const read = [...earlier, ...(first.data ?? []), ...later];
  const readFrom = read[0]?.position ?? 1;
  const readUpTo = read.at(-1)?.position ?? 0;
  const liveFrom = live[0]?.position ?? 1;
  const hasLater = readUpTo + 1 < liveFrom;
  const messages = hasLater
    ? read
    : [...read.filter(({ position }) => position < liveFrom), ...live.filter(({ position }) => position >= readFrom)];
  return {
    first,
    messages,
    hasLater,
    loadEarlier: async () => setEarlier([...(await readBefore(address, readFrom)), ...earlier]),
    loadLater: async () => setLater([...later, ...(await readAfter(address, readUpTo))]),
  };
}
