import type { ContentBlock, SessionUpdate, ToolCallUpdate } from '@agentclientprotocol/sdk';
import { z } from 'zod';
import type { ReportedEnding } from '@/domain/turn-ending';
import type { AgentFailure } from '../agent-failure';
import { type AgentUpdate, type CallFacts, hasEnded, isCallUpdate, replyText } from '../agent-update';
import { BuiltInAdapter } from './built-in';
import { plainError, tellsOfUsageLimit } from './error-wording';
import { SubagentSessions } from './subagent-sessions';

const threadStatus = z.object({ codex: z.object({ threadStatus: z.object({ type: z.string() }) }) });
const usageLimit = z.object({ codexErrorInfo: z.literal('usageLimitExceeded'), message: z.string().optional() });
const output = z.object({ data: z.string() });
const exit = z.object({ exit_code: z.number().int() });

export class CodexAdapter extends BuiltInAdapter {
  /** It otherwise tells nothing of a subagent's work, which can go on after the turn. */
  override readonly capabilities = { subagents: {} };
  private readonly subagents = new SubagentSessions();
  /** What it has said since its thread failed in this turn. Null while the thread is sound. */
  private errorText: string | null = null;
  /** A command that takes long is left to run, and can outlast the turn. */
  private readonly runningCommands = new Set<string>();
  private commandsOfTurn: string[] = [];

  override get hasBackgroundWork() {
    return !this.isInTurn && (this.runningCommands.size > 0 || this.subagents.isAnyWorking);
  }

  override beginTurn(prompt: ContentBlock[]) {
    super.beginTurn(prompt);
    this.errorText = null;
    this.commandsOfTurn = [];
  }

  override endingOfReply(stopReason: string) {
    // It does not report the end of a command that was refused or interrupted.
    if (stopReason === 'cancelled') for (const id of this.commandsOfTurn) this.runningCommands.delete(id);
    return super.endingOfReply(stopReason);
  }

  protected override rewrite(sent: SessionUpdate, sessionId: string): AgentUpdate[] {
    const update = isCallUpdate(sent) ? { ...sent, ...this.readCommand(sent) } : sent;
    return this.subagents.translate(update, sessionId) ?? this.withoutError(update);
  }

  protected override hiddenEnding(): ReportedEnding | null {
    if (this.errorText === null) return null;
    const cause = plainError(this.errorText) || 'Codex reported an error, but not which.';
    return tellsOfUsageLimit(cause) ? this.outOfQuota(cause) : { kind: 'failed', cause };
  }

  protected override usageLimitIn({ message, reply }: AgentFailure) {
    const limit = usageLimit.safeParse(reply?.data).data;
    return limit ? this.outOfQuota(limit.message ?? message) : null;
  }

  private withoutError(update: AgentUpdate) {
    if (!this.isInTurn) return [update];
    if (update.sessionUpdate === 'session_info_update') {
      const status = threadStatus.safeParse(update._meta).data?.codex.threadStatus.type;
      if (status === 'systemError') this.errorText ??= '';
      if (status === 'active') this.errorText = null;
    }
    // A provider's error comes as if it were the reply, but without a message's id.
    if (this.errorText === null || update.sessionUpdate !== 'agent_message_chunk' || update.messageId) return [update];
    this.errorText += replyText(update) ?? '';
    return [];
  }

  private readCommand(call: ToolCallUpdate): CallFacts {
    const { toolCallId, _meta: meta, rawOutput } = call;
    if (meta?.terminal_info) {
      this.runningCommands.add(toolCallId);
      this.commandsOfTurn.push(toolCallId);
    }
    if (meta?.terminal_exit || hasEnded(call)) this.runningCommands.delete(toolCallId);
    return {
      moreOutput: output.safeParse(meta?.terminal_output_delta).data?.data,
      // A command that only reads or searches has no terminal, and gives its code as its output.
      exitCode: exit.safeParse(meta?.terminal_exit ?? rawOutput).data?.exit_code,
    };
  }
}
