import { createTRPCClient, createWSClient, type TRPCClient, wsLink } from '@trpc/client';
import { serverErrorIn } from '@/domain/api-error';
import type { AppRouter } from '@/server/api/trpc/router';
import { inProject } from './open-project';
import { type RuntimeState, useRuntime } from './runtime-store';
import { UpdatePacer } from './update-pacer';

const REOPEN_MS = 2000;

type Update = (state: RuntimeState) => RuntimeState;

/** Subscribes to one stream, from the cursor that the store holds for it. */
type Feed = (
  socket: TRPCClient<AppRouter>,
  sink: { apply(update: Update): void; onError(error: unknown): void },
) => { unsubscribe(): void };

const feeds = new Map<Feed, () => void>();
let socket: TRPCClient<AppRouter> | null = null;
let pending: Update[] = [];

const pacer = new UpdatePacer(() => {
  const updates = pending;
  pending = [];
  useRuntime.setState((state) => updates.reduce((next, update) => update(next), state));
});

function apply(update: Update) {
  pending.push(update);
  pacer.request();
}

function open(feed: Feed) {
  if (!socket) return;
  pacer.updateNow();
  feeds.get(feed)?.();
  let retry: ReturnType<typeof setTimeout> | undefined;
  const subscription = feed(socket, {
    apply,
    onError(error) {
      if (serverErrorIn(error)?.code !== 'not_found') retry = setTimeout(() => open(feed), REOPEN_MS);
    },
  });
  feeds.set(feed, () => {
    clearTimeout(retry);
    subscription.unsubscribe();
  });
}

/** Keeps a feed open, across reconnects, until the returned function is called. */
export function addFeed(feed: Feed) {
  feeds.set(feed, () => {});
  open(feed);
  return () => {
    feeds.get(feed)?.();
    feeds.delete(feed);
    pacer.updateNow();
  };
}

function openSocket() {
  const client = createWSClient({
    url: () => inProject(`${location.origin.replace(/^http/, 'ws')}/trpc`),
    keepAlive: { enabled: true, intervalMs: 10_000, pongTimeoutMs: 5000 },
    retryDelayMs: (attempt) => Math.min(250 * 2 ** attempt, 4000),
  });
  const watcher = client.connectionState.subscribe({
    // tRPC calls an open socket `pending`.
    next: ({ state }) => useRuntime.setState({ connected: state === 'pending' }),
  });
  socket = createTRPCClient<AppRouter>({ links: [wsLink({ client })] });
  for (const feed of feeds.keys()) open(feed);
  return () => {
    watcher.unsubscribe();
    socket = null;
    void client.close();
  };
}

/**
 * Opens the page's one socket. A phone that slept may hold a dead one, so it is replaced on waking and when the network
 * changes. That is cheap, because each feed resumes from its cursor.
 */
export function connect() {
  let closeSocket = openSocket();
  const reopenSocket = () => {
    pacer.updateNow();
    if (document.hidden) return;
    closeSocket();
    closeSocket = openSocket();
  };
  const listeners = new AbortController();
  document.addEventListener('visibilitychange', reopenSocket, listeners);
  window.addEventListener('online', reopenSocket, listeners);
  document.addEventListener('input', () => pacer.noteKeystroke(), listeners);
  window.addEventListener('offline', reopenSocket, listeners);
  return () => {
    listeners.abort();
    closeSocket();
  };
}
