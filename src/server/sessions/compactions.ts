import type { ContentBlock, SessionUpdate } from '@agentclientprotocol/sdk';
import { limits } from '@/domain/limits';
import type { MessageDraft, ToolStatus } from '@/domain/message';

type CompactionNews = Extract<SessionUpdate, { sessionUpdate: 'compaction_update' | 'compaction_summary_chunk' }>;

interface Compaction {
  id: string;
  messageId: string;
  status: ToolStatus;
  summary: string;
  error: string;
}

const knownStatuses = ['in_progress', 'completed', 'failed'] as const;

const textOf = (blocks: ContentBlock[]) => blocks.map((block) => (block.type === 'text' ? block.text : '')).join('');

/** Follows an agent as it compacts its context. Each time is shown like a tool call, whose output is the summary. */
export class Compactions {
  private latest: Compaction | null = null;

  /** The compaction's message as it now stands. */
  draftAfter(update: CompactionNews, newMessageId: () => string): MessageDraft {
    const id = update.compactionId;
    if (this.latest?.id !== id)
      this.latest = { id, messageId: newMessageId(), status: 'in_progress', summary: '', error: '' };
    const compaction = this.latest;
    if (update.sessionUpdate === 'compaction_summary_chunk') compaction.summary += textOf([update.content]);
    else {
      compaction.status = knownStatuses.find((status) => status === update.status) ?? 'unfinished';
      if (update.summary) compaction.summary = textOf(update.summary);
      if (update.error) compaction.error = update.error;
    }

    const { messageId, status, summary, error } = compaction;
    const whole = [error, summary].filter(Boolean).join('\n\n');
    const output = whole.length > limits.messageCharacters ? `${whole.slice(0, limits.messageCharacters)}…` : whole;
    const detail = { input: '', output, diffs: [], overflow: null };
    return {
      id: messageId,
      text: 'Compact the conversation',
      body: { kind: 'tool', toolKind: 'compaction', status, detail },
    };
  }
}
