import type { ComponentType } from 'react';
import type { InboxItem, NeedKind } from '@/domain/inbox';
import { needsOf } from '@/domain/task-needs';
import { useRuntime } from '@/store/runtime-store';
import { AttemptApprovalRow, QuestionRow, RunQuestionRow } from './ask-rows';
import { MentionRow } from './mention-row';
import { BlockerRow, FailureRow, FindingRow, LimitRow } from './problem-rows';
import { RaceRow } from './race-row';
import { ChangesRequestedRow, HeldMoveRow, ReviewRequestRow, ReviewRow } from './review-rows';
import type { RowProps } from './row-frame';
import { StuckRow } from './stuck-row';

const rows: Record<NeedKind, ComponentType<RowProps>> = {
  question: QuestionRow,
  run_question: RunQuestionRow,
  attempt_approval: AttemptApprovalRow,
  mention: MentionRow,
  failure: FailureRow,
  limit: LimitRow,
  blocker: BlockerRow,
  finding: FindingRow,
  stuck: StuckRow,
  changes_requested: ChangesRequestedRow,
  review_request: ReviewRequestRow,
  held_move: HeldMoveRow,
  race: RaceRow,
  review: ReviewRow,
};

export function InboxRow({ item }: { item: InboxItem }) {
  const task = useRuntime(({ project }) => project.tasks[item.taskId]);
  // The live task is ahead of the list, so a row goes as soon as it is settled, and offers nothing that is out of date.
  if (!task || !needsOf({ ...task, isStuck: true }).some(({ kind }) => kind === item.kind)) return null;
  const Row = rows[item.kind];
  return <Row item={item} task={task} />;
}
