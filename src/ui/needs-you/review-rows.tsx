import { ArrowRight, ClipboardList, PenLine, UserCheck } from 'lucide-react';
import { useFormatter, useTranslations } from 'use-intl';
import type { Task } from '@/domain/task';
import { completesTask, stepIndex } from '@/domain/workflow';
import { useRuntime } from '@/store/runtime-store';
import { Button } from '../kit/button';
import { ReviewButton } from '../reviews/review-button';
import { useMe } from '../shell/me';
import { isRefused } from '../task/is-refused';
import PendingMoveActions from '../task/pending-move-actions';
import { statusLooks } from '../task/task-status';
import { useMoveTask } from '../task/use-move-task';
import { useWorkflowOf } from '../task/use-workflow-of';
import { PanelLink } from './panel-link';
import { Plan } from './plan';
import { ReplyButton } from './reply-button';
import { RowFrame, type RowProps, Summary } from './row-frame';
import { useIsTeam } from './use-inbox';
import { WorkBadges, WorkSummary } from './work-summary';

function SeeChanges({ task }: { task: Task }) {
  return <PanelLink taskId={task.id} panel="changes" label={useTranslations('needsYou')('seeChanges')} />;
}

export function ReviewRow(row: RowProps) {
  const t = useTranslations('status');
  const { task } = row;
  const isTeam = useIsTeam();
  return (
    <RowFrame
      {...row}
      look={statusLooks.ready_for_review}
      cause={t('ready_for_review')}
      panel="changes"
      summary={<WorkSummary {...row} />}
      actions={
        <>
          <ReplyButton task={task} variant="secondary" />
          {isTeam && <ReviewButton task={task} />}
          <MoveOnButton task={task} />
        </>
      }
    />
  );
}

/** A person who completes a task that has no checks signs it off, so the button says that. */
function MoveOnButton({ task }: { task: Task }) {
  const t = useTranslations('hold');
  const move = useMoveTask();
  const workflow = useWorkflowOf(task);
  if (!workflow) return null;
  const place = stepIndex(workflow, task.stepId);
  // A reopened task can stand in the completing step.
  const step = workflow.steps[place + 1] ?? workflow.steps.find((each) => completesTask(workflow, each));
  if (!step) return null;
  const signsOff = completesTask(workflow, step) && task.proof.checks === 0;
  return (
    <Button
      key={step.id}
      variant="primary"
      icon={signsOff ? PenLine : ArrowRight}
      busy={move.busy}
      onClick={() => move.run(task.id, step.id)}
    >
      <span className="max-w-48 truncate">{signsOff ? t('signOff') : t('move', { step: step.name })}</span>
    </Button>
  );
}

export function HeldMoveRow(row: RowProps) {
  const t = useTranslations();
  const { item, task } = row;
  const step = useWorkflowOf(task)?.steps.find(({ id }) => id === task.pendingMove?.stepId)?.name ?? '';
  const reason = task.pendingMove?.reason;
  if (!reason || reason === 'checks') return null;
  const isCleared = reason === 'proof' && !isRefused(task);
  const reasonText = reason === 'sign_off' && task.proof.flaky > 0 ? t('gate.flaky') : t(`hold.reason.${reason}`);
  return (
    <RowFrame
      {...row}
      look={{ icon: item.plan ? ClipboardList : PenLine, tone: 'warn' }}
      cause={item.plan ? t('needsYou.cause.plan') : t(`hold.title.${isCleared ? 'limit' : reason}`, { step })}
      panel={item.plan ? 'chat' : 'changes'}
      summary={
        !item.plan && (
          <>
            <Summary>{isCleared ? t('gate.cleared', { step }) : reasonText}</Summary>
            <WorkBadges task={task} />
          </>
        )
      }
      actions={
        <>
          <ReplyButton task={task} variant="secondary" />
          <PendingMoveActions task={task} />
        </>
      }
    >
      {item.plan && <Plan text={item.plan} />}
    </RowFrame>
  );
}

export function ReviewRequestRow(row: RowProps) {
  const t = useTranslations('needsYou.cause');
  const format = useFormatter();
  const { item, task } = row;
  const myId = useMe().data?.id;
  const people = useRuntime(({ project }) => project.people);
  const { requests } = task.review;
  const mine = requests.find(({ reviewerId }) => reviewerId === myId);
  const names = people.filter(({ id }) => requests.some(({ reviewerId }) => reviewerId === id)).map(({ name }) => name);
  return (
    <RowFrame
      {...row}
      look={{ icon: UserCheck, tone: 'accent' }}
      cause={mine ? t('askedYou', { name: mine.by }) : t('askedOthers', { names: format.list(names) })}
      panel="changes"
      summary={<WorkSummary {...row} />}
      actions={
        <>
          <SeeChanges task={task} />
          <ReviewButton task={task} />
        </>
      }
    >
      {item.plan && <Plan text={item.plan} />}
    </RowFrame>
  );
}

export function ChangesRequestedRow(row: RowProps) {
  const t = useTranslations('needsYou');
  const { task } = row;
  const { decisions, openThreads } = task.review;
  const latest = decisions.findLast(({ isCurrent, decision }) => isCurrent && decision === 'changes_requested');
  return (
    <RowFrame
      {...row}
      look={statusLooks.changes_requested}
      cause={t('cause.changesRequested', { name: latest?.name ?? '' })}
      panel={openThreads > 0 ? 'changes' : 'chat'}
      summary={openThreads > 0 && <Summary>{t('openThreads', { count: openThreads })}</Summary>}
      actions={
        <>
          {openThreads > 0 && <SeeChanges task={task} />}
          <ReplyButton task={task} variant="primary" />
        </>
      }
    />
  );
}
