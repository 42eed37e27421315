import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { ExternalLink, File, FilePen } from 'lucide-react';
import { useEffect, useState } from 'react';
import { useTranslations } from 'use-intl';
import type { Task } from '@/domain/task';
import { api } from '@/store/api';
import { IconButton } from '../kit/button';
import { QueryFallback } from '../kit/feedback';
import { Input } from '../kit/field';
import { useCloseOnBack } from '../kit/use-close-on-back';
import { useDebounced } from '../kit/use-debounced';
import { useIsPhone } from '../kit/use-media';
import { showPanel } from '../task/shown-panel';
import { useRepositoryPicker } from '../workspace/repository-picker';
import { filesKey } from '../workspace/use-workspace-access';
import { WorkspaceGate } from '../workspace/workspace-gate';
import { useUnsavedFiles } from './editing';
import { type Browser, entryClass, Folder } from './file-tree';
import { FileViewer } from './file-viewer';
import { LocalEditorDialog } from './local-editor';
import { type FileAddress, forgetRequestedFile, type OpenedFile, useRequestedFile } from './opened-file';

const FOUND_FILES = 50;

export default function FilesPanel({ task }: { task: Task }) {
  return <WorkspaceGate task={task}>{(isReady) => <Files task={task} isReady={isReady} />}</WorkspaceGate>;
}

/** On a phone, closing a file that a link in the chat opened leads back to the chat. */
function useOpenedFile(taskId: string) {
  const isPhone = useIsPhone();
  const [opened, setOpened] = useState<(OpenedFile & { isFromChat: boolean }) | null>(null);
  const requested = useRequestedFile(taskId);
  useEffect(() => {
    if (!requested) return;
    setOpened({ ...requested, isFromChat: true });
    forgetRequestedFile(taskId);
  }, [requested, taskId]);
  return {
    opened,
    open: (address: FileAddress) => setOpened({ address, line: null, isFromChat: false }),
    close() {
      if (isPhone && opened?.isFromChat) showPanel(taskId, 'chat');
      setOpened(null);
    },
  };
}

function Files({ task, isReady }: { task: Task; isReady: boolean }) {
  const t = useTranslations('files');
  const { repositoryId, picker } = useRepositoryPicker(task);
  const [typed, setTyped] = useState('');
  const isPhone = useIsPhone();
  const [isChoosingEditor, setIsChoosingEditor] = useState(false);
  const { opened, open, close } = useOpenedFile(task.id);
  useCloseOnBack(opened !== null, close);
  const query = useDebounced(typed.trim());
  const browser = { taskId: task.id, isReady, onOpen: open };
  return (
    <div className="relative flex min-h-0 flex-1 flex-col">
      {/* The tree stays beneath the viewer, so that going back finds it as it was. */}
      <div inert={opened !== null} className="flex min-h-0 flex-1 flex-col inert:invisible">
        <div className="flex min-h-11 shrink-0 items-center gap-1 border-b px-2 py-1">
          {picker}
          <Input
            type="search"
            aria-label={t('find')}
            placeholder={t('find')}
            maxLength={200}
            value={typed}
            onChange={(event) => setTyped(event.target.value)}
            className="flex-1"
          />
          {!isPhone && (
            <IconButton icon={ExternalLink} label={t('localEditor')} onClick={() => setIsChoosingEditor(true)} />
          )}
        </div>
        <div className="flex flex-1 flex-col overflow-y-auto p-1.5">
          <UnsavedFiles browser={browser} />
          {query ? (
            <FoundFiles browser={browser} query={query} />
          ) : (
            <Folder key={repositoryId} browser={browser} address={{ repositoryId, path: '' }} />
          )}
        </div>
      </div>
      {opened && <FileViewer browser={browser} opened={opened} onBack={close} />}
      {isChoosingEditor && <LocalEditorDialog task={task} onClose={() => setIsChoosingEditor(false)} />}
    </div>
  );
}

/** The way back to an edit, also one whose file has since been deleted. */
function UnsavedFiles({ browser: { taskId, onOpen } }: { browser: Browser }) {
  const t = useTranslations('files');
  const unsaved = useUnsavedFiles(taskId);
  if (unsaved.length === 0) return null;
  return (
    <section aria-label={t('unsaved')} className="mb-1.5 border-b pb-1.5">
      <h2 className="px-2 py-1 text-muted text-xs">{t('unsaved')}</h2>
      {unsaved.map((address) => (
        <button
          key={`${address.repositoryId} ${address.path}`}
          type="button"
          onClick={() => onOpen(address)}
          className={entryClass}
        >
          <FilePen className="text-warn" />
          <span className="wrap-anywhere">{address.path}</span>
        </button>
      ))}
    </section>
  );
}

function FoundFiles({ browser: { taskId, isReady, onOpen }, query }: { browser: Browser; query: string }) {
  const t = useTranslations('files');
  const found = useQuery({
    queryKey: [...filesKey(taskId), 'find', query],
    queryFn: () => api.workspace.findFiles.query({ taskId, query, limit: FOUND_FILES }),
    placeholderData: keepPreviousData,
    enabled: isReady,
  });
  if (!found.data) return isReady && <QueryFallback query={found} />;
  if (found.data.length === 0) return <p className="p-2.5 text-muted">{t('noMatch')}</p>;
  return found.data.map(({ mention, ...address }) => (
    <button key={mention} type="button" onClick={() => onOpen(address)} className={entryClass}>
      <File className="text-muted" />
      <span className="wrap-anywhere">{mention}</span>
    </button>
  ));
}
