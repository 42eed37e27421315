import { createTRPCClient, createWSClient, wsLink } from '@trpc/client';
import { WebSocket } from 'ws';
import { reduceChat, textSoFar } from '@/store/chat-state';
import { emptyProject, reduceProject } from '@/store/project-state';

/** A browser's state, from the store's own reducers. It reconnects as the browser does, only sooner. */
export class Viewer {
  project = emptyProject;
  chats = {};
  isOpen = true;

  constructor(url, headers) {
    class SignedSocket extends WebSocket {
      constructor(address) {
        super(address, { headers });
        this.on('error', () => {});
      }
    }
    this.client = createWSClient({
      url: `${url.replace('http', 'ws')}/trpc`,
      WebSocket: SignedSocket,
      keepAlive: { enabled: true, intervalMs: 1000, pongTimeoutMs: 3000 },
      retryDelayMs: () => 100,
    });
    this.api = createTRPCClient({ links: [wsLink({ client: this.client })] });
    this.follow(
      this.api.project.follow,
      {},
      () => this.project.cursor,
      (frame) => {
        this.project = reduceProject(this.project, frame);
      },
    );
  }

  watch(taskId, sessionId) {
    if (sessionId in this.chats) return;
    this.chats[sessionId] = undefined;
    this.follow(
      this.api.chat.follow,
      { taskId, sessionId },
      () => this.chats[sessionId]?.cursor,
      (frame) => {
        this.chats[sessionId] = reduceChat(this.chats[sessionId], frame);
      },
    );
  }

  follow(feed, input, cursor, onFrame) {
    if (!this.isOpen) return;
    feed.subscribe(
      { ...input, lastEventId: cursor()?.toString() },
      {
        onData: ({ data }) => onFrame(data),
        onError: () => setTimeout(() => this.follow(feed, input, cursor, onFrame), 200),
      },
    );
  }

  /** What is on screen, of the things that `fresh` has loaded. */
  shown(fresh) {
    const { attention, openApprovals, workflows, agents, tasks, workspaces } = this.project;
    const board = Object.keys(fresh.project.tasks).map(
      (id) => tasks[id] && { ...tasks[id], workspace: workspaces[tasks[id].workspace.id] },
    );
    const chats = Object.entries(fresh.chats).map(([id, loaded]) => {
      if (!this.chats[id]) return `${id} is not loaded`;
      const { session, queue, requests, messages, tails } = this.chats[id];
      const page = messages.filter(({ position }) => position >= (loaded?.messages[0]?.position ?? 0));
      const streamed = page.map((message) => ({ ...message, text: textSoFar(message, tails[message.id]) }));
      return { session, queue, requests, messages: streamed };
    });
    return { attention, openApprovals, workflows, agents, board, chats };
  }

  close() {
    this.isOpen = false;
    void this.client.close();
  }
}
