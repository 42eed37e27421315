import type { ContentBlock, SessionUpdate, SubagentUpdate, ToolCallStatus } from '@agentclientprotocol/sdk';
import { firstLine } from '@/domain/first-line';
import { type AgentUpdate, isCallUpdate, replyText } from '../agent-update';

interface Subagent {
  /** Null until the agent names it or gives it a task. */
  title: string | null;
  status: ToolCallStatus;
}

/** For an agent that reports each subagent as a session of its own. Each is shown as a call, with its calls under it. */
export class SubagentSessions {
  /** By session id, which is also the id of the call that stands for it. */
  private readonly subagents = new Map<string, Subagent>();

  get isAnyWorking() {
    return [...this.subagents.values()].some(({ status }) => status === 'in_progress');
  }

  /** Null for an update that has nothing to do with subagents. */
  translate(update: AgentUpdate, sessionId: string): AgentUpdate[] | null {
    const parentCallId = this.subagents.has(sessionId) ? sessionId : undefined;
    if (update.sessionUpdate === 'subagent_update')
      return this.follow(update).map((call) => ({ ...call, parentCallId }));
    if (update.sessionUpdate === 'session_message') return this.noteTask(update.recipientSessionId, update.content);
    if (!parentCallId) return null;
    if (isCallUpdate(update)) return [{ ...update, parentCallId }];
    const moreOutput = replyText(update);
    if (moreOutput) return [{ sessionUpdate: 'tool_call_update', toolCallId: parentCallId, moreOutput }];
    // Its plan, model and use of context are not the conversation's.
    return update.sessionUpdate === 'notice' ? [update] : [];
  }

  private follow({ sessionId, title, state }: SubagentUpdate) {
    const subagent: Subagent = this.subagents.get(sessionId) ?? { title: null, status: 'in_progress' };
    const isNews = !this.subagents.has(sessionId) || Boolean(title || state);
    this.subagents.set(sessionId, subagent);
    subagent.title = title ?? subagent.title;
    if (state?.state === 'running' || state?.state === 'requires_action') subagent.status = 'in_progress';
    else if (state) subagent.status = 'stopReason' in state && state.stopReason === 'end_turn' ? 'completed' : 'failed';
    return isNews ? [callFor(sessionId, subagent)] : [];
  }

  private noteTask(recipientId: string | null | undefined, content: ContentBlock[] | null | undefined) {
    const subagent = recipientId && this.subagents.get(recipientId);
    const task = content?.map((block) => (block.type === 'text' ? block.text : '')).join('');
    if (!subagent || !task) return [];
    subagent.title ??= firstLine(task);
    return [{ ...callFor(recipientId, subagent), rawInput: task }];
  }
}

/** It says everything each time, because a subagent can be given more work in any later turn. */
const callFor = (toolCallId: string, { title, status }: Subagent) =>
  ({
    sessionUpdate: 'tool_call_update',
    toolCallId,
    kind: 'think',
    title: title ?? 'Subagent',
    status,
  }) satisfies SessionUpdate;
