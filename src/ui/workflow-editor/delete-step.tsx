import { Trash2 } from 'lucide-react';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import { type Step, stepIndex, type Workflow } from '@/domain/workflow';
import { api } from '@/store/api';
import { IconButton } from '../kit/button';
import { useAction } from '../kit/use-action';
import { deleteStep, tasksBoundFor } from './draft';
import { useEditor } from './editor-context';
import { RelocationDialog } from './relocation-dialog';

export function DeleteStep({ step, stored }: { step: Step; stored: Workflow | undefined }) {
  const t = useTranslations('editorSteps');
  const { edit, isLocked, apply, select } = useEditor();
  const [heldTasks, setHeldTasks] = useState(0);
  const { steps } = edit.draft;
  const index = stepIndex(edit.draft, step.id);
  const neighbour = steps[index + 1] ?? steps[index - 1];

  function remove(toStepId?: string) {
    apply((now) => deleteStep(now, step.id, toStepId));
    if (neighbour) select({ stepId: neighbour.id });
  }

  const ask = useAction(async () => {
    const counts = stored ? await api.workflows.countTasks.query({ workflowId: stored.id }) : {};
    const count = tasksBoundFor(edit, step.id, counts);
    if (count > 0) setHeldTasks(count);
    else remove();
  });

  if (!neighbour) return null;
  return (
    <>
      <IconButton icon={Trash2} label={t('delete')} disabled={isLocked} busy={ask.busy} onClick={() => ask.run()} />
      {heldTasks > 0 && (
        <RelocationDialog
          occasion="deleting"
          step={step}
          count={heldTasks}
          onChoose={remove}
          onClose={() => setHeldTasks(0)}
        />
      )}
    </>
  );
}
