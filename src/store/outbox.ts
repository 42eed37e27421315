import { create } from 'zustand';
import { serverErrorIn } from '@/domain/api-error';
import type { AppError, ErrorBody } from '@/domain/error';
import type { Attachment } from '@/domain/message';
import { api, newRequestKey } from './api';
import { createBrowserStore } from './browser-store';
import { editDraft, returnToComposer } from './drafts';
import { useRuntime } from './runtime-store';
import { arrivedBefore, rememberUnanswered } from './unanswered';

const RETRY_MS = 3000;
const SEND_TIMEOUT_MS = 20_000;

export interface Outgoing {
  taskId: string;
  sessionId: string;
  text: string;
  attachments: Attachment[];
  /** Left out, the chat goes on as it is. */
  planFirst?: boolean;
  requestKey: string;
  /** The ids of the person who wrote it and of the project. Whoever signs in next must not send it as their own. */
  sender: string;
  /** Why the server refused it. It then holds back the later messages of its chat. */
  refusal?: string;
  /** The same refusal, in the form that can be translated. */
  refusalBody?: ErrorBody;
  /** It was refused because an earlier version, which the person then took back and edited, had already arrived. */
  arrivedBefore?: boolean;
}

/** Chat messages that wait for the network, oldest first. Every tab sends them; request keys prevent duplicates. */
export const useOutbox = createBrowserStore<{ messages: Outgoing[] }>('taskproof.outbox', { messages: [] });

/** The request key of the message that is on its way. */
export const useSendingKey = create<string | null>(() => null);

const change = (update: (messages: Outgoing[]) => Outgoing[]) =>
  useOutbox.setState(({ messages }) => ({ messages: update(messages) }));

export const discardMessage = ({ requestKey }: Outgoing) =>
  change((all) => all.filter((each) => each.requestKey !== requestKey));

const revise = ({ requestKey }: Outgoing, fields: Partial<Outgoing>) =>
  change((all) => all.map((each) => (each.requestKey === requestKey ? { ...each, ...fields } : each)));

const postTo = (taskId: string, { sessionId, text, attachments, planFirst, requestKey }: Outgoing) =>
  api.chat.send.mutate(
    { taskId, sessionId, text, attachmentIds: attachments.map(({ id }) => id), planFirst, requestKey },
    { signal: AbortSignal.timeout(SEND_TIMEOUT_MS) },
  );

/** Keeping an entrant moves its chat to the race's task. The entrant is tried first, since it may have the message. */
async function post(message: Outgoing) {
  const { taskId, sessionId } = message;
  try {
    return await postTo(taskId, message);
  } catch (error) {
    const raceId = useRuntime.getState().project.tasks[taskId]?.entrantOfId;
    if (!raceId || !serverErrorIn(error)) throw error;
    const { sessions } = await api.tasks.get.query({ taskId: raceId });
    if (!sessions.some(({ id }) => id === sessionId)) throw error;
    return postTo(raceId, message);
  }
}

/** Sends a message now if it can, and otherwise leaves it in the outbox. It throws only the server's refusal. */
export async function sendMessage(message: Outgoing) {
  const isBehindOthers = useOutbox.getState().messages.some(({ sessionId }) => sessionId === message.sessionId);
  if (useRuntime.getState().connected && !isBehindOthers) {
    try {
      await post(message);
      return;
    } catch (error) {
      if (serverErrorIn(error)) throw error;
    }
  }
  change((all) => (all.some(({ requestKey }) => requestKey === message.requestKey) ? all : [...all, message]));
}

export const retryMessage = (message: Outgoing) =>
  revise(message, {
    refusal: undefined,
    arrivedBefore: false,
    requestKey: message.arrivedBefore ? newRequestKey() : message.requestKey,
  });

/** Returns a message to its chat's draft, ahead of anything typed since. */
export function takeBack(message: Outgoing) {
  const { sessionId, requestKey } = message;
  // Only a chat's first waiting message has been tried, and so may have arrived.
  const first = useOutbox.getState().messages.find((each) => each.sessionId === sessionId);
  if (first?.requestKey === requestKey && !message.refusal) rememberUnanswered(sessionId, requestKey);
  returnToComposer(sessionId, message);
  if (message.planFirst !== undefined) editDraft(sessionId, {}, { planFirst: message.planFirst });
  discardMessage(message);
}

export const forgetOutbox = () => change(() => []);

function nextDue(sender: string) {
  const own = useOutbox.getState().messages.filter((message) => message.sender === sender);
  return own.find(({ sessionId }) => !own.find((first) => first.sessionId === sessionId)?.refusal);
}

/** Sends the sender's waiting messages one at a time, until the returned function is called. */
export function deliverOutbox(sender: string, onRefused: (cause: AppError | undefined) => void) {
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
      discardMessage(message);
    } catch (error) {
      const refusal = serverErrorIn(error);
      if (!refusal || refusal.code === 'unauthorized') pause = RETRY_MS;
      else {
        const isRepeat = arrivedBefore(error, message.requestKey);
        revise(message, { refusal: refusal.message, refusalBody: refusal.toBody(), arrivedBefore: isRepeat });
        onRefused(isRepeat ? undefined : refusal);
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
