import { useQueryClient } from '@tanstack/react-query';
import { RefreshCw } from 'lucide-react';
import { type ReactNode, Suspense, useState } from 'react';
import { useTranslations } from 'use-intl';
import type { Task } from '@/domain/task';
import { Button } from '../kit/button';
import { QueryFallback } from '../kit/feedback';
import { onDemand, partOnDemand } from '../kit/on-demand';
import { withExtraMessages } from '../shell/extra-messages';
import { useHasRole } from '../shell/me';
import { withScreenMessages } from '../shell/screen-messages';
import { filesKey, useWorkspaceAccess } from './use-workspace-access';

const WorkspaceNotes = onDemand(() => withScreenMessages(import('./workspace-notes')));
const RestorationProgress = partOnDemand(async () => (await import('./restoration-progress')).RestorationProgress);
const NoFiles = partOnDemand(async () => (await withExtraMessages(import('./no-files'))).NoFiles);
const FailurePanel = onDemand(() => withScreenMessages(import('./failure-panel')));

interface WorkspaceGateProps {
  task: Task;
  /** What needs no files, and so is shown to a viewer, for an archived task, and while the workspace cannot be opened. */
  whileClosed?: ReactNode;
  children(isReady: boolean): ReactNode;
}

/** Around each panel that needs the files: it opens the workspace, and shows its progress or failure inside the panel. */
export function WorkspaceGate({ task, whileClosed, children }: WorkspaceGateProps) {
  const t = useTranslations('workspace');
  const queries = useQueryClient();
  const isMember = useHasRole('member');
  const { workspace, isReady, isWatched, restore } = useWorkspaceAccess(task);
  const { status, attempt: restoration, notes } = workspace;
  const [hasContent, setHasContent] = useState(false);
  if (isReady && !hasContent) setHasContent(true);

  const noted = <Suspense>{notes.length > 0 && <WorkspaceNotes notes={notes} />}</Suspense>;
  const closed = (content: ReactNode) => (
    <div className="flex flex-1 flex-col overflow-y-auto">
      {whileClosed}
      {content}
    </div>
  );

  if (task.archived)
    return closed(
      <>
        {noted}
        <NoFiles task={task} because="archived" />
      </>,
    );
  if (task.repositories.length === 0) return <NoFiles task={task} because="no_repository" />;
  if (status === 'none') return closed(<NoFiles task={task} because="unmade" />);

  const failure = restoration?.failure && (
    <Suspense>
      <FailurePanel
        task={task}
        workspace={workspace}
        restoration={restoration}
        failure={restoration.failure}
        restore={restore}
      />
    </Suspense>
  );
  const progress = restoration?.status === 'pending' && (
    <div className="px-4 py-2">
      <RestorationProgress task={task} restoration={restoration} />
    </div>
  );
  if (!hasContent || !isMember) {
    if (failure || progress)
      return closed(
        <div>
          {failure}
          {progress}
        </div>,
      );
    if (!isMember) return closed(<NoFiles task={task} because="viewer" />);
    return <QueryFallback query={{ error: restore.error, isFetching: restore.busy, refetch: restore.run }} />;
  }
  return (
    <>
      {noted}
      {!isReady && (
        <div className="max-h-[70%] shrink-0 overflow-y-auto border-b">
          {failure ||
            (restore.error !== null && (
              <QueryFallback query={{ ...restore, isFetching: restore.busy, refetch: restore.run }} />
            ))}
          {progress}
          <p className="bg-wash px-4 py-1.5 text-muted text-xs">{t('stale')}</p>
        </div>
      )}
      {isReady && !isWatched && (
        <Button
          variant="ghost"
          icon={RefreshCw}
          onClick={() => queries.invalidateQueries({ queryKey: filesKey(task.id) })}
        >
          {t('unwatched')}
        </Button>
      )}
      <div
        data-stale={!isReady}
        className="flex min-h-0 flex-1 flex-col data-[stale=true]:bg-canvas data-[stale=true]:grayscale"
      >
        {children(isReady)}
      </div>
    </>
  );
}
