import type { SessionUpdate } from '@agentclientprotocol/sdk';
import { z } from 'zod';
import { type AgentUpdate, isCallUpdate, replyText } from '../agent-update';
import { BuiltInAdapter } from './built-in';

const AUTOMATIC_COMPACTION = /^IMPORTANT: This conversation .+ A compressed context will be sent/;

const activeWork = z.object({ sessions: z.array(z.object({ hasRunningBackgroundTasks: z.boolean().optional() })) });
const subagentUpdate = z.object({ parentToolCallId: z.string() });
const compression = z.object({ contextCompression: z.object({ phase: z.string() }) });
const commandResult = z.object({ type: z.literal('shell_result'), exitCode: z.number().int() });

export class QwenAdapter extends BuiltInAdapter {
  /** It then reports what runs in the background whenever that changes, and at this interval besides. */
  override readonly initializeMeta = { 'qwen.daemon.activeWorkHeartbeat': { v: 1, intervalMs: 60_000 } };
  override readonly notifications = {
    'qwen/notify/channel/active-work': (params: unknown) => {
      const { sessions = [] } = activeWork.safeParse(params).data ?? {};
      this.hasTasks = sessions.some((session) => session.hasRunningBackgroundTasks);
    },
    '_qwencode/end_turn': () => {
      this.hasOwnWork = false;
    },
  };
  private compactions = 0;

  protected override rewrite(update: SessionUpdate): AgentUpdate[] {
    const { _meta: meta } = update;
    // A turn of its own begins with a line on the background task that has ended.
    if (meta?.source === 'background_notification' && meta.backgroundTurn && !this.isInTurn) this.hasOwnWork = true;
    const parentCallId = subagentUpdate.safeParse(meta).data?.parentToolCallId;
    if (isCallUpdate(update))
      return [{ ...update, parentCallId, exitCode: commandResult.safeParse(update.rawOutput).data?.exitCode }];
    if (update.sessionUpdate !== 'agent_message_chunk') return [update];

    const text = replyText(update) ?? '';
    const phase = compression.safeParse(meta).data?.contextCompression.phase;
    if (phase || AUTOMATIC_COMPACTION.test(text)) return [this.compaction(phase, text)];
    // It says twice that a background task has ended: at once, and when it takes the news up.
    if (meta?.source === 'background_task_completed') return [];
    if (meta?.source === 'background_notification') return [{ sessionUpdate: 'notice', severity: 'info', title: text }];
    // What a subagent says is no part of the reply.
    return [parentCallId ? { ...update, sessionUpdate: 'agent_thought_chunk' } : update];
  }

  /** It tells of a compaction in the words of its reply. Only one that was asked for has phases. */
  private compaction(phase: string | undefined, text: string): SessionUpdate {
    if (phase === 'progress' || !phase) this.compactions++;
    const compactionId = String(this.compactions);
    if (phase === 'progress') return { sessionUpdate: 'compaction_update', compactionId, status: 'in_progress' };
    return { sessionUpdate: 'compaction_update', compactionId, status: 'completed', summary: [{ type: 'text', text }] };
  }
}
