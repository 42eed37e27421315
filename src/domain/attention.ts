import type { Message } from './message';

const attentionKinds = ['failed_check', 'failed_step', 'blocker'] as const;
type AttentionKind = (typeof attentionKinds)[number];

export interface Attention {
  kind: AttentionKind;
  summary: string;
  /** Only one that somebody recorded, with who takes it. */
  next_step: string | null;
  owner: string | null;
}

export interface AttentionTotals {
  total: number;
  counts: Record<AttentionKind, number>;
  /** Changes only when some task's classification does. */
  snapshot: string;
}

export const noAttention: AttentionTotals = {
  total: 0,
  counts: { failed_check: 0, failed_step: 0, blocker: 0 },
  snapshot: '0'.repeat(32),
};

export interface AttentionPage extends AttentionTotals {
  items: { task_id: string; title: string; attention: Attention; since: string }[];
  offset: number;
  limit: number;
}

/** A permission request or a question that waits for a person. */
export interface OpenRequest {
  taskId: string;
  title: string;
  sessionId: string;
  agentName: string;
  message: Message;
}
