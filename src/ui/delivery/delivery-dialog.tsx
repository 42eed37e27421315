import { useQueryClient } from '@tanstack/react-query';
import { useTranslations } from 'use-intl';
import type { Task } from '@/domain/task';
import { api } from '@/store/api';
import { Field, Input } from '../kit/field';
import { FormDialog } from '../kit/form-dialog';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';
import { filesKey } from '../workspace/use-workspace-access';
import { ReadinessNote } from './readiness-note';
import { useRemedy } from './use-remedy';

export type DeliveryKind = 'commit' | 'merge' | 'push' | 'pullRequest';

export default function DeliveryDialog({ task, kind, onClose }: { task: Task; kind: DeliveryKind; onClose(): void }) {
  const t = useTranslations();
  const queries = useQueryClient();
  const deliver = useAction(
    async (message: string) => {
      for (const result of await api.workspace[kind].mutate({
        taskId: task.id,
        message: message.trim() || undefined,
      })) {
        const view = { label: t('deliveryDialog.view'), onClick: () => open(result.detail, '_blank', 'noreferrer') };
        const options = result.outcome === 'opened' && result.detail ? { action: view } : {};
        toast[result.outcome === 'nothing_to_do' ? 'info' : 'success'](
          t(`deliveryDialog.outcome.${result.outcome}`, { ...result }),
          options,
        );
      }
      // A merge can move the base branch without touching a watched file.
      void queries.invalidateQueries({ queryKey: filesKey(task.id) });
      onClose();
    },
    { inline: true },
  );
  const remedy = useRemedy(task.id, deliver.error, onClose);

  const message = kind !== 'push' && (
    <Field label={t('deliveryDialog.message')}>
      <Input name="message" defaultValue={task.title} />
    </Field>
  );
  return (
    <FormDialog
      title={t(`deliveryDialog.${kind}.title`)}
      description={t(`deliveryDialog.${kind}.hint`)}
      submitLabel={t(`deliveryDialog.${kind}.title`)}
      action={deliver}
      remedy={remedy}
      onSubmit={(text) => deliver.run(text('message'))}
      onClose={onClose}
    >
      {(kind === 'merge' || kind === 'pullRequest') && <ReadinessNote task={task} />}
      {message}
    </FormDialog>
  );
}
