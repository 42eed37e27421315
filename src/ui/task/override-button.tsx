import { useState } from 'react';
import { useTranslations } from 'use-intl';
import type { Task } from '@/domain/task';
import type { Step } from '@/domain/workflow';
import { api, keyed } from '@/store/api';
import { rememberTasks } from '@/store/runtime-store';
import { Button } from '../kit/button';
import { NoteDialog } from '../kit/note-dialog';
import { toast } from '../kit/toast';
import { ReviewButton } from '../reviews/review-button';
import { confirmEarlyCompletion } from './early-completion';
import { useLacksApproval } from './use-lacks-approval';

/**
 * Completes a task that is not proven, with a reason. `step` is the one that completes it.
 * An override does not replace a required approval, so a review is offered until there is one.
 */
export function OverrideButton({ task, step }: { task: Task; step: Step }) {
  const t = useTranslations('gate');
  const [isOverriding, setIsOverriding] = useState(false);
  if (useLacksApproval(task)) return <ReviewButton task={task} />;
  return (
    <>
      <Button onClick={async () => setIsOverriding(await confirmEarlyCompletion([task.id], step.id))}>
        {t('override')}
      </Button>
      {isOverriding && (
        <NoteDialog
          danger
          title={t('overrideTitle')}
          description={t('overrideHint', { step: step.name })}
          label={t('reason')}
          submitLabel={t('overrideAction')}
          onSave={async (override) => {
            const moved = await api.tasks.move.mutate(keyed({ taskId: task.id, step: step.id, override }));
            rememberTasks([moved]);
            if (moved.state === 'completed') toast.success(t('overridden'));
          }}
          onClose={() => setIsOverriding(false)}
        />
      )}
    </>
  );
}
