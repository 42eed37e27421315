import { useTranslations } from 'use-intl';
import { api } from '@/store/api';
import { Field, Input } from '../kit/field';
import { FormDialog } from '../kit/form-dialog';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';
import { verbatim } from '../kit/verbatim';

export function AddRepositoryDialog({ onAdded, onClose }: { onAdded(id: string): void; onClose(): void }) {
  const t = useTranslations();
  const add = useAction(
    async (text: (name: string) => string) => {
      const { id, name } = await api.project.saveRepository.mutate({ path: text('path').trim() });
      toast.success(t('repositoryForm.added', { name }));
      onAdded(id);
      onClose();
    },
    { inline: true },
  );
  return (
    <FormDialog
      title={t('repositoryForm.add')}
      description={t('repositoryForm.addHint')}
      submitLabel={t('repositoryForm.addShort')}
      action={add}
      onSubmit={add.run}
      onClose={onClose}
    >
      <Field label={t('repositoryForm.path')} hint={t('newTask.repositoryHint')}>
        <Input required name="path" placeholder={t('newTask.repositoryPlaceholder')} {...verbatim} />
      </Field>
    </FormDialog>
  );
}
