import type { CapacityStatus } from '@/domain/capacity';
import type { RunnerOverview } from '@/domain/runner';
import type { TerminalFrame, WorkspaceFrame } from '@/domain/workspace';
import { api } from './api';
import { prependPage, reduceChat } from './chat-state';
import { addFeed } from './connection';
import { reduceProject } from './project-state';
import { updateChat, useRuntime } from './runtime-store';

const KEPT_CHATS = 5;

/** Chats that were left, oldest first. They stay in the store, so that they open again without a connection. */
const leftChats = new Set<string>();

export const followProject = () =>
  addFeed((socket, { apply, onError }) =>
    socket.project.follow.subscribe(
      { lastEventId: useRuntime.getState().project.cursor?.toString() },
      { onError, onData: ({ data }) => apply((state) => ({ ...state, project: reduceProject(state.project, data) })) },
    ),
  );

export const followPresence = (taskId: string | null) =>
  addFeed((socket, { apply, onError }) =>
    socket.presence.follow.subscribe(
      { taskId },
      { onError, onData: ({ data: { visits } }) => apply((state) => ({ ...state, visits })) },
    ),
  );

export function followChat(taskId: string, sessionId: string) {
  leftChats.delete(sessionId);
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
    leftChats.add(sessionId);
    const [oldest] = leftChats;
    if (oldest === undefined || leftChats.size <= KEPT_CHATS) return;
    leftChats.delete(oldest);
    useRuntime.setState(({ chats: { [oldest]: _forgotten, ...chats } }) => ({ chats }));
  };
}

export async function loadEarlierMessages(taskId: string, sessionId: string, before: number) {
  const { messages } = await api.chat.transcript.query({ taskId, sessionId, before });
  useRuntime.setState((state) => updateChat(state, sessionId, (chat) => chat && prependPage(chat, messages)));
}

/** Outside the store, like the terminal's: these frames are for one screen, and nothing else reads them. */
export const watchWorkspace = (taskId: string, onFrame: (frame: WorkspaceFrame) => void) =>
  addFeed((socket, { onError }) =>
    socket.workspace.watch.subscribe({ taskId }, { onError, onData: ({ data }) => onFrame(data) }),
  );

export const followCapacity = (onStatus: (status: CapacityStatus) => void) =>
  addFeed((socket, { onError }) =>
    socket.capacity.follow.subscribe({}, { onError, onData: ({ data }) => onStatus(data.status) }),
  );

export const followRunners = (onOverview: (overview: RunnerOverview) => void) =>
  addFeed((socket, { onError }) =>
    socket.runners.follow.subscribe({}, { onError, onData: ({ data }) => onOverview(data.overview) }),
  );

/** A refusal is not retried: it shows as the workspace's state, and the panel follows again once that is ready. */
export function followTerminal(
  address: { taskId: string; repositoryId: string; terminalId: string },
  onFrame: (frame: TerminalFrame) => void,
) {
  let lastEventId: string | undefined;
  return addFeed((socket) =>
    socket.terminal.follow.subscribe(
      { ...address, lastEventId },
      {
        onData({ id, data }) {
          lastEventId = id;
          onFrame(data);
        },
      },
    ),
  );
}
