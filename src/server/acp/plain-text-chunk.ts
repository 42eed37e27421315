import type { AnyMessage, SessionNotification } from '@agentclientprotocol/sdk';

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const isAbsent = (value: unknown) => value === undefined || value === null;

/** The notification in a well-formed chunk of a reply's or a thought's text. Anything else is for the SDK to judge. */
export function plainTextIn(message: AnyMessage): SessionNotification | null {
  if ('id' in message || message.jsonrpc !== '2.0' || message.method !== 'session/update') return null;
  const { params } = message;
  if (!isRecord(params) || typeof params.sessionId !== 'string' || !isRecord(params.update)) return null;
  const { sessionUpdate, content, messageId, _meta } = params.update;
  if (sessionUpdate !== 'agent_message_chunk' && sessionUpdate !== 'agent_thought_chunk') return null;
  if (!isRecord(content) || content.type !== 'text' || typeof content.text !== 'string') return null;
  if (![params._meta, content._meta, content.annotations].every(isAbsent)) return null;
  if (!isAbsent(messageId) && typeof messageId !== 'string') return null;
  if (!isAbsent(_meta) && !isRecord(_meta)) return null;
  return {
    sessionId: params.sessionId,
    update: { sessionUpdate, content: { type: 'text', text: content.text }, messageId, _meta },
  };
}
