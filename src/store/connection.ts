import { createTRPCClient, createWSClient, type TRPCClient, wsLink } from '@trpc/client';
import { serverErrorIn } from '@/domain/api-error';
import type { AppRouter } from '@/server/api/trpc/router';
import { inProject } from './open-project';
import { type RuntimeState, useRuntime } from './runtime-store';

const REOPEN_MS = 2000;
const TYPING_PAUSE_MS = 250;

type Update = (state: RuntimeState) => RuntimeState;

/** Subscribes to one stream, from the cursor that the store holds for it. */
export type Feed = (
  socket: TRPCClient<AppRouter>,
  sink: { apply(update: Update): void; onError(error: unknown): void },
) => { unsubscribe(): void };

const feeds = new Map<Feed, () => void>();
let socket: TRPCClient<AppRouter> | null = null;
let pending: Update[] = [];
let typingUntil = 0;
let flushTimer: ReturnType<typeof setTimeout> | undefined;

/** However many frames arrive, the store changes once per painted frame. A hidden tab paints none. */
function apply(update: Update) {
  if (pending.push(update) > 1) return;
  const wait = typingUntil - performance.now();
  if (document.hidden || wait > 0) flushTimer = setTimeout(flush, wait);
  else requestAnimationFrame(flush);
}

/** While a person types, changes are shown just after a key has been painted, when the next is furthest off. */
function makeWayForTyping() {
  typingUntil = performance.now() + TYPING_PAUSE_MS;
  clearTimeout(flushTimer);
  requestAnimationFrame(() => setTimeout(flush));
}

function flush() {
  const updates = pending;
  pending = [];
  useRuntime.setState((state) => updates.reduce((next, update) => update(next), state));
}

function open(feed: Feed) {
  if (!socket) return;
  flush();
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
    flush();
  };
}

function dial() {
  const client = createWSClient({
    url: inProject(`${location.origin.replace(/^http/, 'ws')}/trpc`),
    keepAlive: { enabled: true, intervalMs: 10_000, pongTimeoutMs: 5000 },
    retryDelayMs: (attempt) => Math.min(250 * 2 ** attempt, 4000),
  });
  const watcher = client.connectionState.subscribe({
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

/** Opens the one socket. A phone that slept may hold a dead one, so it is replaced on waking and when the network changes: with cursors, that is cheap. */
export function connect() {
  let hangUp = dial();
  const redial = () => {
    flush();
    if (document.hidden) return;
    hangUp();
    hangUp = dial();
  };
  const listeners = new AbortController();
  document.addEventListener('visibilitychange', redial, listeners);
  window.addEventListener('online', redial, listeners);
  document.addEventListener('input', makeWayForTyping, listeners);
  window.addEventListener('offline', redial, listeners);
  return () => {
    listeners.abort();
    hangUp();
  };
}
