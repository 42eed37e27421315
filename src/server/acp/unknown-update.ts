import type { AnyMessage, SessionNotification, SessionUpdate } from '@agentclientprotocol/sdk';
import { z } from 'zod';

const KIND_CHARACTERS = 100;
const SHOWN_CHARACTERS = 1000;
const MARK = 'taskproof/unknownUpdate';

/** The protocol has more kinds, but an agent may send those only to a client that asks for them. */
const knownKinds = new Set<unknown>([
  'user_message_chunk',
  'agent_message_chunk',
  'agent_thought_chunk',
  'tool_call',
  'tool_call_update',
  'plan',
  'available_commands_update',
  'current_mode_update',
  'config_option_update',
  'session_info_update',
  'usage_update',
  'notice',
  'compaction_update',
  'compaction_summary_chunk',
  'subagent_update',
  'session_message',
] satisfies SessionUpdate['sessionUpdate'][]);

const anyUpdate = z.object({ sessionId: z.string(), update: z.looseObject({ sessionUpdate: z.string() }) });

/** The SDK drops an update of a kind that it does not know. This makes a notice of it, before the SDK sees it. */
export function keepUnknownUpdate(message: AnyMessage): AnyMessage {
  if (!('method' in message) || message.method !== 'session/update') return message;
  // This runs for every piece of text, so the usual case is settled without parsing.
  if (knownKinds.has((message.params as Partial<SessionNotification> | null)?.update?.sessionUpdate)) return message;
  const params = anyUpdate.safeParse(message.params).data;
  if (!params) return message;
  const { sessionUpdate: kind, ...fields } = params.update;
  const update: SessionUpdate = {
    sessionUpdate: 'notice',
    severity: 'info',
    title: kind.slice(0, KIND_CHARACTERS) || '""',
    description: beginningOf(fields),
    _meta: { [MARK]: true },
  };
  return { ...message, params: { sessionId: params.sessionId, update } };
}

/** Its title is then the kind of the update. */
export const standsForUnknownUpdate = (notice: SessionUpdate) => notice._meta?.[MARK] === true;

function beginningOf(fields: object) {
  try {
    const json = JSON.stringify(fields);
    if (json === '{}') return null;
    return json.length > SHOWN_CHARACTERS ? `${json.slice(0, SHOWN_CHARACTERS)}…` : json;
  } catch {
    // It is nested too deeply.
    return null;
  }
}
