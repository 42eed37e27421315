import { useRouter } from 'next/navigation';
import { useTranslations } from 'use-intl';
import { gateReasonOf } from '@/domain/task';
import { api, keyed } from '@/store/api';
import { rememberTasks, useRuntime } from '@/store/runtime-store';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';
import { confirmEarlyCompletion } from './early-completion';
import { showPanel } from './shown-panel';

/** A move that the gate holds is no error, and leaves the card where it was, so it is announced. */
export function useMoveTask() {
  const t = useTranslations('heldMove');
  const router = useRouter();
  return useAction(async (taskId: string, stepId: string) => {
    if (!(await confirmEarlyCompletion([taskId], stepId))) return;
    const task = await api.tasks.move.mutate(keyed({ taskId, step: stepId }));
    rememberTasks([task]);
    const reason = gateReasonOf(task);
    if (!reason) return;
    const steps = useRuntime.getState().project.workflows.flatMap((workflow) => workflow.steps);
    const step = steps.find(({ id }) => id === stepId)?.name ?? '';
    const path = `/tasks/${taskId}`;
    function seeProof() {
      showPanel(taskId, 'proof');
      if (location.pathname !== path) router.push(path);
    }
    toast[reason === 'checks' ? 'info' : 'warning'](t(`held.${reason}`, { step }), {
      id: taskId,
      description: task.title,
      action: { label: t('seeProof'), onClick: seeProof },
    });
  });
}
