import { createContext, use } from 'react';
import type { ChatState } from '@/store/chat-state';
import { useRuntime } from '@/store/runtime-store';

/** The chat on screen. Every call that its parts make is pinned to this session. */
export const ChatContext = createContext({ taskId: '', sessionId: '' });

export const useChatAddress = () => use(ChatContext);

export function useChat<Value>(select: (chat: ChatState) => Value) {
  const { sessionId } = useChatAddress();
  return useRuntime(({ chats }) => {
    const chat = chats[sessionId];
    return chat && select(chat);
  });
}
