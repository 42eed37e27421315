import { FileUp } from 'lucide-react';
import { useTranslations } from 'use-intl';
import { limits, megabytes } from '@/domain/limits';
import { refuseOversized } from '@/domain/workflow-file';
import { decodeWorkflowFile } from '@/domain/workflow-file-text';
import { api, keyed } from '@/store/api';
import { Field, Textarea } from '../kit/field';
import { ImportDialog, type Proposal } from './import-dialog';

async function proposeText(text: string, replace = false): Promise<Proposal> {
  const input = keyed({ text, replace });
  return {
    preview: await api.workflowFiles.preview.mutate(input),
    confirm: () => api.workflowFiles.import.mutate(input),
    replacing: { isOn: replace, turn: (on) => proposeText(text, on) },
  };
}

async function proposeFile(file: File) {
  refuseOversized(file.size);
  return proposeText(decodeWorkflowFile(new Uint8Array(await file.arrayBuffer())));
}

export function ImportFileDialog({ onClose }: { onClose(): void }) {
  const t = useTranslations('workflowFiles');
  return (
    <ImportDialog
      title={t('fileTitle')}
      hint={t('fileHint')}
      propose={(text) => proposeText(text('text'))}
      onClose={onClose}
    >
      {(preview) => (
        <>
          <label className="relative flex flex-col items-center gap-0.5 rounded-lg border border-edge border-dashed p-5 outline-accent hover:bg-wash has-focus-visible:outline-2">
            <FileUp className="mb-1 size-5 text-muted" />
            <span className="font-medium">{t('choose')}</span>
            <span className="text-muted text-xs">
              {t('chooseHint', { limit: megabytes(limits.workflowFileBytes) })}
            </span>
            {/* It covers the box, so a dropped file lands on it. No `accept`: iOS would grey out .yml files. */}
            <input
              type="file"
              className="absolute inset-0 size-full cursor-pointer opacity-0"
              onChange={({ target }) => {
                const file = target.files?.[0];
                // Lets the same file be picked again once it is corrected.
                target.value = '';
                if (file) preview(() => proposeFile(file));
              }}
            />
          </label>
          <Field label={t('paste')}>
            <Textarea required name="text" rows={7} autoCapitalize="off" spellCheck={false} className="font-mono" />
          </Field>
        </>
      )}
    </ImportDialog>
  );
}
