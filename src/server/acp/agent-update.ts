import type { SessionUpdate, ToolCallUpdate } from '@agentclientprotocol/sdk';

/** What some agents say about a tool call, each in a way of its own. Adapters put it into these fields. */
export interface CallFacts {
  /** The call that started the subagent which makes this one. */
  parentCallId?: string;
  /** More of a command's output, to append. */
  moreOutput?: string;
  exitCode?: number;
}

/** An update as an adapter hands it on. */
export type AgentUpdate = SessionUpdate & CallFacts;

export type CallUpdate = ToolCallUpdate & CallFacts;

export const isCallUpdate = (update: AgentUpdate) =>
  update.sessionUpdate === 'tool_call' || update.sessionUpdate === 'tool_call_update';

export const hasEnded = ({ status }: ToolCallUpdate) => status === 'completed' || status === 'failed';

/** Null for anything but a piece of the reply's text. */
export const replyText = (update: SessionUpdate) =>
  update.sessionUpdate === 'agent_message_chunk' && update.content.type === 'text' ? update.content.text : null;
