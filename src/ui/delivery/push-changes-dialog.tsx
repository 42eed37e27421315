import { useTranslations } from 'use-intl';
import { api, keyed } from '@/store/api';
import { Field, Input } from '../kit/field';
import { FormDialog } from '../kit/form-dialog';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';
import type { ActionDialogProps } from './action-dialog';
import { ReadinessNote } from './readiness-note';
import { useRemedy } from './use-remedy';

export default function PushChangesDialog({ task, delivery: { repositoryId }, onClose }: ActionDialogProps) {
  const t = useTranslations();
  const push = useAction(
    async (message: string) => {
      const input = { taskId: task.id, repositoryId, message: message.trim() || undefined };
      for (const result of await api.pullRequests.open.mutate(keyed(input))) {
        const kind = result.outcome === 'nothing_to_do' ? 'info' : 'success';
        toast[kind](t(`deliveryDialog.outcome.${result.outcome}`, { ...result }));
      }
      onClose();
    },
    { inline: true },
  );
  const remedy = useRemedy(task.id, push.error, onClose);
  return (
    <FormDialog
      title={t('pushChanges.title')}
      description={t('pushChanges.hint')}
      submitLabel={t('pushChanges.title')}
      action={push}
      remedy={remedy}
      onSubmit={(text) => push.run(text('message'))}
      onClose={onClose}
    >
      <ReadinessNote task={task} />
      <Field label={t('deliveryDialog.message')}>
        <Input name="message" defaultValue={task.title} />
      </Field>
    </FormDialog>
  );
}
