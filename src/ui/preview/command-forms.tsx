import { AppWindow, Play } from 'lucide-react';
import { useTranslations } from 'use-intl';
import type { Repository } from '@/domain/repository';
import { api, keyed } from '@/store/api';
import { Button } from '../kit/button';
import { EmptyState, FormErrorNote } from '../kit/feedback';
import { type FormText, formText } from '../kit/field';
import { FormDialog } from '../kit/form-dialog';
import { FormProblems } from '../kit/form-problems';
import { useAction } from '../kit/use-action';
import { useErrorToast } from '../kit/use-error-text';
import { PreviewCommandField } from './command-field';

interface CommandFormProps {
  taskId: string;
  repository: Repository;
}

function useSaveAndStart({ taskId, repository }: CommandFormProps, onSaved?: () => void) {
  const showError = useErrorToast();
  return useAction(
    async (text: FormText) => {
      await api.project.saveRepository.mutate({ path: repository.path, previewCommand: text('previewCommand') });
      onSaved?.();
      // The form is gone by now, so a failure goes to a toast.
      await api.preview.restart.mutate(keyed({ taskId, repositoryId: repository.id })).catch(showError);
    },
    { inline: true },
  );
}

/** The empty panel, for an owner. */
export function FirstCommandForm(props: CommandFormProps) {
  const t = useTranslations('preview');
  const save = useSaveAndStart(props);
  return (
    <div className="flex flex-1 flex-col overflow-y-auto">
      <form
        className="m-auto flex w-full max-w-md flex-col gap-3 px-4 pb-6"
        onSubmit={(event) => {
          event.preventDefault();
          void save.run(formText(event.currentTarget));
        }}
      >
        <EmptyState icon={AppWindow} title={t('firstTitle')} hint={t('firstHint', { name: props.repository.name })} />
        <FormProblems error={save.error}>
          <PreviewCommandField repository={props.repository} isNeeded />
          <FormErrorNote />
        </FormProblems>
        <Button type="submit" variant="primary" icon={Play} busy={save.busy}>
          {t('saveAndStart')}
        </Button>
      </form>
    </div>
  );
}

export function CommandDialog({ onClose, ...props }: CommandFormProps & { onClose(): void }) {
  const t = useTranslations('preview');
  const save = useSaveAndStart(props, onClose);
  return (
    <FormDialog
      title={t('editTitle')}
      description={t('editHint', { name: props.repository.name })}
      submitLabel={t('saveAndStart')}
      action={save}
      onSubmit={save.run}
      onClose={onClose}
    >
      <PreviewCommandField repository={props.repository} isNeeded />
    </FormDialog>
  );
}
