import type { Message } from '@/domain/message';
import { textSoFar } from '@/store/chat-state';
import { useChat } from './chat-context';

export const useStreamedText = (message: Message) =>
  textSoFar(
    message,
    useChat(({ tails }) => tails[message.id]),
  );
