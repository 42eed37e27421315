import { Copy, Download } from 'lucide-react';
import { useRef, useState } from 'react';
import { useTranslations } from 'use-intl';
import type { Task } from '@/domain/task';
import { api } from '@/store/api';
import { IconButton } from '../kit/button';
import { download } from '../kit/download';
import { FormDialog } from '../kit/form-dialog';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';

/** Copies or saves the receipt as Markdown. */
export function ExportButtons({ task: { id: taskId, title } }: { task: Task }) {
  const t = useTranslations('verdict');
  const [shown, setShown] = useState<string | null>(null);
  const show = useAction(async () => setShown(await api.proof.markdown.query({ taskId })));
  const save = useAction(async () => {
    const markdown = await api.proof.markdown.query({ taskId });
    download(markdown, { title: `receipt ${title}`, extension: 'md', type: 'text/markdown' });
    toast.success(t('exported'));
  });
  return (
    <div className="-m-2 flex pointer-coarse:-my-3">
      <IconButton icon={Copy} label={t('copy')} busy={show.busy} onClick={() => show.run()} />
      <IconButton icon={Download} label={t('export')} busy={save.busy} onClick={() => save.run()} />
      {shown !== null && <CopyDialog markdown={shown} onClose={() => setShown(null)} />}
    </div>
  );
}

/** A browser copies only during a tap, so the text is fetched first. It is copied by selection, as `Copyable` does. */
function CopyDialog({ markdown, onClose }: { markdown: string; onClose(): void }) {
  const t = useTranslations();
  const field = useRef<HTMLTextAreaElement>(null);
  function copy() {
    field.current?.focus();
    field.current?.setSelectionRange(0, markdown.length);
    if (!document.execCommand('copy')) return void toast.error(t('copyable.byHand'));
    toast.success(t('copyable.copied'));
    onClose();
  }
  return (
    <FormDialog
      title={t('verdict.copyTitle')}
      description={t('verdict.copyHint')}
      submitLabel={t('verdict.copyAction')}
      action={{ busy: false, error: null }}
      onSubmit={copy}
      onClose={onClose}
    >
      <textarea
        ref={field}
        readOnly
        rows={16}
        aria-label={t('verdict.copyTitle')}
        value={markdown}
        className="resize-none rounded-lg border bg-surface px-3 py-2 font-mono text-xs/5"
      />
    </FormDialog>
  );
}
