import { api } from './api';
import { prependPage, reduceChat } from './chat-state';
import { addFeed } from './connection';
import { reduceProject } from './project-state';
import { updateChat, useRuntime } from './runtime-store';

export const followProject = () =>
  addFeed((socket, { apply, onError }) =>
    socket.project.follow.subscribe(
      { lastEventId: useRuntime.getState().project.cursor?.toString() },
      { onError, onData: ({ data }) => apply((state) => ({ ...state, project: reduceProject(state.project, data) })) },
    ),
  );

export function followChat(taskId: string, sessionId: string) {
  const stop = addFeed((socket, { apply, onError }) =>
    socket.chat.follow.subscribe(
      { taskId, sessionId, lastEventId: useRuntime.getState().chats[sessionId]?.cursor.toString() },
      {
        onError,
        onData: ({ data }) => apply((state) => updateChat(state, sessionId, (chat) => reduceChat(chat, data))),
      },
    ),
  );
  return () => {
    stop();
    useRuntime.setState(({ chats: { [sessionId]: _closed, ...chats } }) => ({ chats }));
  };
}

export async function loadEarlierMessages(taskId: string, sessionId: string, before: number) {
  const { messages } = await api.chat.transcript.query({ taskId, sessionId, before });
  useRuntime.setState((state) => updateChat(state, sessionId, (chat) => chat && prependPage(chat, messages)));
}
