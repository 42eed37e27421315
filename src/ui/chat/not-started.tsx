import { MessageSquare, Play } from 'lucide-react';
import { useTranslations } from 'use-intl';
import { isActive, isWaiting, type Task } from '@/domain/task';
import { startsAgent, stepIndex } from '@/domain/workflow';
import { NoteSlot } from '../comments/note-mode';
import { useChatThreads } from '../comments/use-chat-threads';
import { Button } from '../kit/button';
import { EmptyState } from '../kit/feedback';
import { useHasRole } from '../shell/me';
import { useMoveTask } from '../task/use-move-task';
import { useWorkflowOf } from '../task/use-workflow-of';
import { HoldNotice } from './hold-notice';

/** In place of the chat, for a task that has none yet. */
export default function NotStarted({ task, onNewAgent }: { task: Task; onNewAgent(): void }) {
  const t = useTranslations('notStarted');
  const workflow = useWorkflowOf(task);
  // A waiting task has not entered its step yet, so that step may still start the agent.
  const skipped = isWaiting(task) ? 0 : 1;
  const step = workflow?.steps.slice(stepIndex(workflow, task.stepId) + skipped).find(startsAgent);
  const move = useMoveTask();
  const threadsBetween = useChatThreads(task);
  const isMember = useHasRole('member');
  // An entrant is started by its race.
  const mayStart = isMember && !task.entrantOfId && !task.archived && isActive(task.state) && !isWaiting(task);
  const ownHint = step ? t('hint', { step: step.name }) : t('manual');
  return (
    <>
      <EmptyState icon={MessageSquare} title={t('title')} hint={task.entrantOfId ? t('entrant') : ownHint}>
        {mayStart && (
          <Button
            variant="primary"
            icon={Play}
            busy={move.busy}
            onClick={() => (step ? move.run(task.id, step.id) : onNewAgent())}
          >
            {t('start')}
          </Button>
        )}
      </EmptyState>
      <div className="mx-auto max-h-1/2 w-full max-w-3xl overflow-y-auto px-2.5 md:px-4">{threadsBetween()}</div>
      <div className="mx-auto flex w-full max-w-3xl flex-col gap-2 p-2.5 empty:hidden md:p-4">
        <HoldNotice task={task} />
        {isMember && <NoteSlot taskId={task.id} />}
      </div>
    </>
  );
}
