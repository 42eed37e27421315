import { FilePenLine, ThumbsUp } from 'lucide-react';
import type { ReviewDecision } from '@/domain/task-review';
import type { Look } from '../kit/badge';

export const decisionLooks: Record<ReviewDecision, Look> = {
  approved: { icon: ThumbsUp, tone: 'good' },
  changes_requested: { icon: FilePenLine, tone: 'warn' },
};
