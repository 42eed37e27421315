import { type ChatEvent, type ChatFrame, type ChatSnapshot, extendText, type TextSpan } from '@/domain/live';
import { isOpen, isRequest, type Message } from '@/domain/message';

export interface ChatState extends ChatSnapshot {
  cursor: number;
  /** Text that has streamed in and is not stored yet, by message. */
  tails: Record<string, TextSpan>;
  /** Changes to messages before the loaded ones. A page that is already on its way may predate them. */
  earlier: Record<string, Message>;
}

export function reduceChat(state: ChatState | undefined, frame: ChatFrame): ChatState | undefined {
  if (frame.type === 'snapshot') return { ...frame.snapshot, cursor: frame.cursor, tails: {}, earlier: {} };
  if (!state) return state;
  switch (frame.type) {
    case 'event':
      return frame.cursor <= state.cursor ? state : { ...applyEvent(state, frame.event), cursor: frame.cursor };
    case 'tails':
      return frame.spans.reduce(addSpan, { ...state, tails: {} });
    case 'text':
      return addSpan(state, frame.span);
  }
}

const isStored = (span: TextSpan, message: Message | undefined) =>
  message !== undefined && span.offset + span.text.length <= message.text.length;

/** Skips text that the message already has: after a reconnect, stored events can arrive before the streamed text. */
function addSpan(state: ChatState, span: TextSpan): ChatState {
  const message = state.messages.findLast(({ id }) => id === span.messageId);
  if (isStored(span, message)) return state;
  return { ...state, tails: { ...state.tails, [span.messageId]: joinSpans(state.tails[span.messageId], span) } };
}

/** Adds a page of older messages, if it still joins on to the loaded ones. */
export function prependPage(state: ChatState, page: Message[]): ChatState {
  if (page.at(-1)?.position !== (state.messages[0]?.position ?? 0) - 1) return state;
  return { ...state, messages: [...page.map((message) => state.earlier[message.id] ?? message), ...state.messages] };
}

/** A message's text as far as it has arrived, stored or not. */
export const textSoFar = (message: Message, tail: TextSpan | undefined) =>
  tail ? extendText(message.text, tail) : message.text;

function joinSpans(tail: TextSpan | undefined, span: TextSpan): TextSpan {
  if (!tail || span.offset > tail.offset + tail.text.length) return span;
  return { ...tail, text: extendText(tail.text, { offset: span.offset - tail.offset, text: span.text }) };
}

function applyEvent(state: ChatState, event: ChatEvent): ChatState {
  switch (event.type) {
    case 'session.put':
      return { ...state, session: event.session };
    case 'queue.put':
      return { ...state, queue: event.queue };
    case 'message.put':
      return putMessage(trackRequest(state, event.message), event.message);
    case 'message.extended': {
      const message = state.messages.findLast(({ id }) => id === event.span.messageId);
      return message ? putMessage(state, { ...message, text: extendText(message.text, event.span) }) : state;
    }
  }
}

function trackRequest(state: ChatState, message: Message): ChatState {
  if (!isRequest(message.body)) return state;
  const others = state.requests.filter(({ id }) => id !== message.id);
  return { ...state, requests: isOpen(message.body) ? [...others, message] : others };
}

function putMessage(state: ChatState, message: Message): ChatState {
  const index = message.position - (state.messages[0]?.position ?? message.position);
  if (index < 0) return { ...state, earlier: { ...state.earlier, [message.id]: message } };
  const { [message.id]: tail, ...otherTails } = state.tails;
  return {
    ...state,
    messages: state.messages.toSpliced(index, 1, message),
    tails: tail && isStored(tail, message) ? otherTails : state.tails,
  };
}
