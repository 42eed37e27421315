import { useId } from 'react';
import { useTranslations } from 'use-intl';
import { SYNC_FOLDER, SYNC_MINUTES, type WorkflowSource } from '@/domain/workflow-sync';
import { api } from '@/store/api';
import { useRuntime } from '@/store/runtime-store';
import { Field, type FormText, Input } from '../kit/field';
import { FormDialog } from '../kit/form-dialog';
import { useAction } from '../kit/use-action';
import { verbatim } from '../kit/verbatim';

export function SyncDialog({ source, onClose }: { source: WorkflowSource | null; onClose(): void }) {
  const t = useTranslations('workflowSync');
  const listId = useId();
  const known = useRuntime((state) => state.project.repositories);
  const save = useAction(
    async (text: FormText) => {
      await api.workflowSync.set.mutate({
        repository: text('repository').trim(),
        branch: text('branch').trim() || undefined,
        folder: text('folder'),
      });
      onClose();
    },
    { inline: true },
  );
  return (
    <FormDialog
      title={t('title')}
      description={t('formHint', { minutes: SYNC_MINUTES })}
      submitLabel={t('save')}
      action={save}
      onSubmit={save.run}
      onClose={onClose}
    >
      <Field label={t('repository')} hint={t('repositoryHint')}>
        <Input
          required
          name="repository"
          list={listId}
          defaultValue={source?.repository ?? known[0]?.path}
          {...verbatim}
        />
      </Field>
      <datalist id={listId}>
        {known.map(({ id, path }) => (
          <option key={id} value={path} />
        ))}
      </datalist>
      <div className="grid gap-4 md:grid-cols-2">
        <Field label={t('branch')} hint={t('branchHint')}>
          <Input name="branch" defaultValue={source?.branch} {...verbatim} />
        </Field>
        <Field label={t('folder')} hint={t('folderHint')}>
          <Input required name="folder" defaultValue={source?.folder ?? SYNC_FOLDER} {...verbatim} />
        </Field>
      </div>
    </FormDialog>
  );
}
