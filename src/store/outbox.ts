import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { serverErrorIn } from '@/domain/api-error';
import type { Attachment } from '@/domain/message';
import { api } from './api';
import { restoreDraft } from './drafts';
import { useRuntime } from './runtime-store';

const STORAGE_KEY = 'taskproof.outbox';
const RETRY_MS = 3000;
const PATIENCE_MS = 20_000;

export interface Outgoing {
  taskId: string;
  sessionId: string;
  text: string;
  attachments: Attachment[];
  requestKey: string;
  /** Its person and project. Whoever signs in next on this browser must not send it as their own. */
  sender: string;
  /** Why the server refused it. It then holds back the later messages of its chat. */
  refusal?: string;
}

/** Chat messages that wait for the network, oldest first. */
export const useOutbox = create<{ messages: Outgoing[] }>()(
  persist(() => ({ messages: [] as Outgoing[] }), { name: STORAGE_KEY }),
);

/** The request key of the one that is on its way. */
export const useSendingKey = create<string | null>(() => null);

// Every tab delivers the same list in the same order, and the request keys make that once.
globalThis.addEventListener?.('storage', ({ key, newValue }) => {
  if (key === STORAGE_KEY && newValue) useOutbox.setState(JSON.parse(newValue).state, true);
});

const change = (update: (messages: Outgoing[]) => Outgoing[]) =>
  useOutbox.setState(({ messages }) => ({ messages: update(messages) }));

const remove = ({ requestKey }: Outgoing) => change((all) => all.filter((each) => each.requestKey !== requestKey));

const setRefusal = ({ requestKey }: Outgoing, refusal: string | undefined) =>
  change((all) => all.map((each) => (each.requestKey === requestKey ? { ...each, refusal } : each)));

const post = ({ taskId, sessionId, text, attachments, requestKey }: Outgoing) =>
  api.chat.send.mutate(
    { taskId, sessionId, text, attachmentIds: attachments.map(({ id }) => id), requestKey },
    { signal: AbortSignal.timeout(PATIENCE_MS) },
  );

/** Sends a message now if it can, and otherwise leaves it in the outbox. It throws only the server's refusal. */
export async function sendMessage(message: Outgoing) {
  const isBehindOthers = useOutbox.getState().messages.some(({ sessionId }) => sessionId === message.sessionId);
  if (useRuntime.getState().connected && !isBehindOthers) {
    try {
      return void (await post(message));
    } catch (error) {
      if (serverErrorIn(error)) throw error;
    }
  }
  change((all) => (all.some(({ requestKey }) => requestKey === message.requestKey) ? all : [...all, message]));
}

export const retryMessage = (message: Outgoing) => setRefusal(message, undefined);

/** Returns a message to its chat's draft, ahead of anything typed since. */
export function takeBack(message: Outgoing) {
  const { sessionId, text, attachments, requestKey } = message;
  restoreDraft(sessionId, { text, attachments }, requestKey, (typed) => ({
    text: [text, typed.text].filter(Boolean).join('\n'),
    attachments: [...attachments, ...typed.attachments],
  }));
  remove(message);
}

export const forgetOutbox = () => change(() => []);

function nextDue(sender: string) {
  const own = useOutbox.getState().messages.filter((message) => message.sender === sender);
  return own.find(({ sessionId }) => !own.find((first) => first.sessionId === sessionId)?.refusal);
}

/** Sends the sender's waiting messages one at a time, until the returned function is called. */
export function deliverOutbox(sender: string, onRefused: (cause: string) => void) {
  let isStopped = false;
  let retry: ReturnType<typeof setTimeout> | undefined;

  async function sendNext() {
    const message = nextDue(sender);
    if (!message || isStopped || useSendingKey.getState()) return;
    clearTimeout(retry);
    useSendingKey.setState(message.requestKey, true);
    let pause = 0;
    try {
      await post(message);
      remove(message);
    } catch (error) {
      const refusal = serverErrorIn(error);
      if (!refusal || refusal.code === 'unauthorized') pause = RETRY_MS;
      else {
        setRefusal(message, refusal.message);
        onRefused(refusal.message);
      }
    }
    useSendingKey.setState(null, true);
    retry = setTimeout(sendNext, pause);
  }

  const unsubscribe = useOutbox.subscribe(sendNext);
  void sendNext();
  return () => {
    isStopped = true;
    clearTimeout(retry);
    unsubscribe();
  };
}
