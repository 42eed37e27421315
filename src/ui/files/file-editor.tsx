import { useQuery, useQueryClient } from '@tanstack/react-query';
import clsx from 'clsx';
import { TriangleAlert } from 'lucide-react';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import { serverErrorIn } from '@/domain/api-error';
import { NO_FILE } from '@/domain/diff';
import { api } from '@/store/api';
import { storeDraft } from '@/store/draft-storage';
import { useDraft } from '@/store/drafts';
import { Button } from '../kit/button';
import { ConfirmDialog } from '../kit/confirm-dialog';
import { ErrorNote, Loading } from '../kit/feedback';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';
import { filesKey } from '../workspace/use-workspace-access';
import { CodeEditor } from './code-editor';
import { CONFLICT_START, combineEdits } from './combine-edits';
import { draftNameOf, useEditing } from './editing';
import type { FileAddress } from './opened-file';

interface EditDraft {
  text?: string;
  /** The file as it was when the edit began. */
  original?: { text: string; version: string };
}
const noDraft: EditDraft = {};

export interface FileEditorProps {
  taskId: string;
  address: FileAddress;
  isReady: boolean;
  line?: number | null;
  className: string;
}

/** Until something is typed it follows the file. After that, a change to the file is a conflict for the person to settle. */
export default function FileEditor({ taskId, address, isReady, line, className }: FileEditorProps) {
  const t = useTranslations('fileEditor');
  const queries = useQueryClient();
  const { path } = address;
  const name = draftNameOf(taskId, address);
  const editing = useEditing(taskId, address);
  const { fields, edit, clear, requestKey } = useDraft(name, noDraft);
  const [takesFocus] = useState(fields.text === undefined);
  const [isStored, setIsStored] = useState(true);
  const [isDiscarding, setIsDiscarding] = useState(false);
  const queryKey = [...filesKey(taskId), 'editable', address];
  const query = useQuery({
    queryKey,
    queryFn: () => api.changes.editableFile.query({ taskId, ...address }),
    enabled: isReady,
    gcTime: 0,
  });
  const current = query.data;
  const original = fields.original ?? current;
  const text = fields.text ?? current?.text;
  const isEdited = fields.text !== undefined;

  function keep(draft: Required<EditDraft>) {
    editing.start();
    try {
      if (draft.text === draft.original.text && draft.original.version !== NO_FILE) storeDraft(name, undefined);
      else edit(draft);
      setIsStored(true);
    } catch {
      // The browser's storage is full. The draft is still in memory.
      setIsStored(false);
    }
  }

  function close() {
    storeDraft(name, undefined);
    editing.stop();
  }

  const save = useAction(
    async () => {
      if (!original || text === undefined) return;
      try {
        await api.changes.saveFile.mutate({ taskId, ...address, text, version: original.version });
      } catch (error) {
        if (serverErrorIn(error)?.code === 'conflict') await query.refetch();
        throw error;
      }
      toast.success(t('saved', { path }));
      await queries.invalidateQueries({ queryKey: filesKey(taskId) });
      if (clear(requestKey)) return editing.stop();
      // More was typed meanwhile, which now builds on what was saved.
      const saved = queries.getQueryData<EditDraft['original']>(queryKey);
      if (saved?.text === text) edit(({ text: typed }) => ({ text: typed ?? text, original: saved }));
    },
    { inline: true },
  );

  const newer = current && original && current.version !== original.version && !save.busy ? current : null;
  const hasMarkers = isEdited && text?.includes(CONFLICT_START);
  const isRefusedAsConflict = serverErrorIn(save.error)?.code === 'conflict';

  function combine() {
    if (!newer || !original || text === undefined) return;
    keep({ original: newer, text: newer.version === NO_FILE ? text : combineEdits(original.text, text, newer.text) });
  }

  const notice = (message: string) => (
    <p role="status" className="border-b bg-warn-wash px-4 py-1.5 text-xs">
      {message}
    </p>
  );
  return (
    <div className={clsx('flex min-h-0 flex-col', original && className)}>
      {newer && (
        <div role="alert" className="flex flex-wrap items-center gap-2 border-b bg-warn-wash px-3 py-2">
          <TriangleAlert className="text-warn" />
          <p className="min-w-0 flex-1 basis-52 text-xs">{t(newer.version === NO_FILE ? 'deleted' : 'changed')}</p>
          <Button onClick={combine}>{t(newer.version === NO_FILE ? 'keepMine' : 'combine')}</Button>
        </div>
      )}
      {hasMarkers && !newer && notice(t('markers', { line: text?.split(CONFLICT_START)[0]?.split('\n').length ?? 1 }))}
      {!isStored && notice(t('notStored'))}
      {original && text !== undefined ? (
        <CodeEditor
          path={path}
          label={t('label', { path })}
          text={text}
          line={line ?? 1}
          takesFocus={takesFocus}
          onChange={(typed) => keep({ text: typed, original })}
          onSave={() => isEdited && !newer && save.run()}
        />
      ) : (
        !query.error && <Loading />
      )}
      <div className="flex shrink-0 flex-col gap-2 border-t p-2">
        <ErrorNote error={query.error ?? (isRefusedAsConflict ? null : save.error)} />
        <div className="flex items-center justify-end gap-2">
          <span className="flex-1 truncate pl-2 text-muted text-xs pointer-coarse:invisible">
            {original && t('keys')}
          </span>
          <Button key={String(isEdited)} onClick={isEdited ? () => setIsDiscarding(true) : close}>
            {t(isEdited ? 'discard' : 'close')}
          </Button>
          {original && (
            <Button
              variant="primary"
              disabled={!isEdited || !isReady || newer !== null}
              busy={save.busy}
              onClick={() => save.run()}
            >
              {t('save')}
            </Button>
          )}
        </div>
      </div>
      {isDiscarding && (
        <ConfirmDialog
          title={t('discardTitle', { path })}
          description={t('discardHint')}
          submitLabel={t('discard')}
          onConfirm={async () => close()}
          onClose={() => setIsDiscarding(false)}
        />
      )}
    </div>
  );
}
