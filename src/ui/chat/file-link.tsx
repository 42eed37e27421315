import { createContext, type ReactNode, use } from 'react';
import { useTranslations } from 'use-intl';
import type { FileReference } from '@/domain/file-reference';
import { isWithin } from '@/domain/paths';
import { api } from '@/store/api';
import { useRuntime } from '@/store/runtime-store';
import { useShowFile } from '../files/opened-file';
import { useAction } from '../kit/use-action';
import { useHasRole } from '../shell/me';
import { useChatAddress } from './chat-context';

/** A link's text may name a file too, but one link cannot hold another. */
export const InsideLink = createContext(false);

/** Whether this person can open the task's files, and the path may be among them. */
export function useMayOpen(path: string) {
  const { taskId } = useChatAddress();
  const isMember = useHasRole('member');
  const mayBeThere = useRuntime(({ project }) => {
    const task = project.tasks[taskId];
    if (!task || task.archived || task.repositories.length === 0) return false;
    const { paths } = project.workspaces[task.workspace.id] ?? task.workspace;
    return !/^[/~]/.test(path) || paths.some((folder) => isWithin(folder, path));
  });
  return isMember && mayBeThere;
}

/** Opens the file in the Files panel. The server works out which one is meant, and starts no agent. */
export function FileLink({ reference: { path, line }, children }: { reference: FileReference; children?: ReactNode }) {
  const t = useTranslations('fileLinks');
  const { taskId } = useChatAddress();
  const showFile = useShowFile(taskId);
  const open = useAction(async () => showFile({ address: await api.history.locateFile.query({ taskId, path }), line }));
  const isInsideLink = use(InsideLink);
  if (!useMayOpen(path) || isInsideLink) return children;
  return (
    // biome-ignore lint/a11y/useValidAnchor: unlike a button, a link wraps with the sentence that it is in
    <a
      href="#files"
      title={t('open', { path })}
      aria-busy={open.busy}
      onClick={(event) => {
        event.preventDefault();
        void open.run();
      }}
      className="aria-busy:opacity-55"
    >
      <InsideLink value>{children}</InsideLink>
    </a>
  );
}
