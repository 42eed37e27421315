import { useTranslations } from 'use-intl';
import { KANDEV_DATABASE } from '@/domain/workflow-file';
import { api, keyed } from '@/store/api';
import { Field, type FormText, Input } from '../kit/field';
import { Select } from '../kit/select';
import { ImportDialog, type Proposal } from './import-dialog';

async function propose(text: FormText): Promise<Proposal> {
  const input = keyed({ path: text('path'), all: text('scope') === 'all' });
  return {
    preview: await api.workflowFiles.previewKandev.query(input),
    confirm: () => api.workflowFiles.importKandev.mutate(input),
  };
}

export function ImportKandevDialog({ onClose }: { onClose(): void }) {
  const t = useTranslations('workflowFiles');
  return (
    <ImportDialog title={t('kandevTitle')} hint={t('kandevHint')} propose={propose} onClose={onClose}>
      {() => (
        <>
          <Field label={t('database')} hint={t('databaseHint')}>
            <Input required name="path" defaultValue={KANDEV_DATABASE} autoCapitalize="off" spellCheck={false} />
          </Field>
          <Field label={t('scope')}>
            <Select name="scope">
              <option value="own">{t('scopeOwn')}</option>
              <option value="all">{t('scopeAll')}</option>
            </Select>
          </Field>
        </>
      )}
    </ImportDialog>
  );
}
