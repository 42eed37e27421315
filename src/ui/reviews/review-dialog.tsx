import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import { serverErrorIn } from '@/domain/api-error';
import { isActive, type Task } from '@/domain/task';
import { type ReviewDecision, reviewDecisions } from '@/domain/task-review';
import { completingStep } from '@/domain/workflow';
import { api } from '@/store/api';
import { clearDraft, editDraft, readDraft, useDraftPart } from '@/store/drafts';
import { rememberTasks, useRuntime } from '@/store/runtime-store';
import { useTryRecordLook } from '../changes/looks';
import { CommentField } from '../comments/comment-field';
import { Checkbox } from '../kit/checkbox';
import { Choice, Choices } from '../kit/choice';
import { FormDialog } from '../kit/form-dialog';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';
import { useSendOnce } from '../kit/use-send-once';
import { useMoveTask } from '../task/use-move-task';
import { useWorkflowOf } from '../task/use-workflow-of';
import { Reviewers } from './reviewers';

const noReview = { text: '', decision: 'approved' as ReviewDecision };

export default function ReviewDialog({ task, onClose }: { task: Task; onClose(): void }) {
  const t = useTranslations('reviews');
  const taskId = task.id;
  const draft = `decision ${taskId}`;
  const decision = useDraftPart(draft, noReview, (fields) => fields.decision);
  const requiresApproval = useRuntime(({ project }) => project.settings.requiresApproval);
  // Read once: the review is about the files as they were when the dialog opened.
  const files = useQuery({
    queryKey: ['review', taskId],
    queryFn: () => api.reviews.prepare.query({ taskId }),
    staleTime: Infinity,
    gcTime: 0,
    refetchOnReconnect: false,
  });
  const isUncounted = requiresApproval && files.data?.isAuthor === true;

  const workflow = useWorkflowOf(task);
  const lastStep = workflow && completingStep(workflow);
  const mayComplete = lastStep && isActive(task.state) && decision === 'approved' && !isUncounted;
  const [completes, setCompletes] = useState(task.pendingMove !== null && task.pendingMove.stepId === lastStep?.id);
  const move = useMoveTask();

  const sendOnce = useSendOnce(draft);
  const recordLook = useTryRecordLook(taskId);
  const submit = useAction(
    async () => {
      const { tree } = files.data ?? (await api.reviews.prepare.query({ taskId }));
      const { fields, requestKey } = readDraft(draft, noReview);
      try {
        rememberTasks([
          await sendOnce((key) => api.reviews.submit.mutate({ taskId, tree, ...fields, requestKey: key })),
        ]);
      } catch (error) {
        // The person has now been told that the files changed, so the next try is about the new ones.
        if (serverErrorIn(error)?.code === 'conflict') await files.refetch();
        throw error;
      }
      clearDraft(draft, requestKey);
      await recordLook();
      toast.success(t(`decision.${decision}`));
      onClose();
      if (mayComplete && completes) void move.run(taskId, lastStep.id);
    },
    { inline: true },
  );

  return (
    <FormDialog
      title={t('title')}
      description={task.title}
      submitLabel={t(`submit.${decision}`)}
      closeLabel={t('close')}
      action={submit}
      onSubmit={() => submit.run()}
      onClose={onClose}
    >
      <Reviewers task={task} />
      <section className="flex flex-col gap-2">
        <h3 className="font-medium text-xs">{t('yours')}</h3>
        <Choices label={t('yours')}>
          {reviewDecisions.map((each) => (
            <Choice
              key={each}
              name="decision"
              label={t(`submit.${each}`)}
              hint={t(each === 'approved' && isUncounted ? 'uncounted' : `hint.${each}`)}
              checked={decision === each}
              onChange={() => editDraft(draft, noReview, { decision: each })}
            />
          ))}
        </Choices>
        <CommentField isInForm aria-label={t('summary')} placeholder={t(`placeholder.${decision}`)} draft={draft} />
        {task.review.openThreads > 0 && (
          <p className="text-muted text-xs">{t('openThreads', { count: task.review.openThreads })}</p>
        )}
        {mayComplete && (
          <Checkbox label={t('complete', { step: lastStep.name })} checked={completes} onChange={setCompletes} />
        )}
      </section>
    </FormDialog>
  );
}
