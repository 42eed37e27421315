import { FilePenLine, History, ThumbsUp } from 'lucide-react';
import type { ReviewDecision } from '@/domain/task-review';
import type { Look } from '../kit/badge';

export const decisionLooks: Record<ReviewDecision, Look> = {
  approved: { icon: ThumbsUp, tone: 'good' },
  changes_requested: { icon: FilePenLine, tone: 'warn' },
};

/** For a review of earlier files, or one that its reviewer has replaced. */
export const pastDecisionLook: Look = { icon: History, tone: 'neutral' };
