import { useQuery } from '@tanstack/react-query';
import { Columns2, FileDiff, MessageSquarePlus } from 'lucide-react';
import { Suspense, useState } from 'react';
import { useFormatter, useTranslations } from 'use-intl';
import { LOOSE_FILES } from '@/domain/diff';
import { limits } from '@/domain/limits';
import type { Task } from '@/domain/task';
import { api } from '@/store/api';
import { Button, IconButton } from '../kit/button';
import { EmptyState, ErrorNote, QueryFallback } from '../kit/feedback';
import { Select } from '../kit/field';
import { onDemand } from '../kit/on-demand';
import { useIsPhone, useIsTouch } from '../kit/use-media';
import { withScreenMessages } from '../shell/screen-messages';
import { filesKey } from '../workspace/use-workspace-access';
import { WorkspaceGate } from '../workspace/workspace-gate';
import { ChangedFileRow, type DiffScope } from './changed-file';
import { DeliveryButtons, DeliveryStanding, useRepositoriesOf } from './delivery';
import { PullRequestThreads } from './pull-request-threads';
import { ReviewFrame } from './review-frame';
import { useChanges } from './use-changes';

const RewindBar = onDemand(() => withScreenMessages(import('./rewind')));

const OPEN_AT_FIRST = 5;
const SPLIT_KEY = 'taskproof.split-diffs';
const toggleClass = 'aria-pressed:bg-accent-wash aria-pressed:text-accent';

export default function ChangesPanel({ task }: { task: Task }) {
  return (
    <WorkspaceGate task={task} whileClosed={<DeliveryStanding task={task} isReady={false} />}>
      {(isReady) => (
        <ReviewFrame task={task} isReady={isReady}>
          <Changes task={task} isReady={isReady} />
        </ReviewFrame>
      )}
    </WorkspaceGate>
  );
}

function Changes({ task, isReady }: { task: Task; isReady: boolean }) {
  const t = useTranslations('changes');
  const format = useFormatter();
  const isPhone = useIsPhone();
  const isTouch = useIsTouch();
  // The buttons for a forge have longer names, which leave a phone little room for the rest.
  const isCramped = useRepositoriesOf(task).hasForge && isPhone;
  // On a touch screen, lines are too small to tap, so they can be picked only in this mode, which makes them taller.
  const [isCommenting, setIsCommenting] = useState(false);
  const taskId = task.id;
  const [snapshotId, setSnapshotId] = useState('');
  const [split, setSplit] = useState(localStorage.getItem(SPLIT_KEY) === 'true');
  const snapshots = useQuery({
    queryKey: [...filesKey(taskId), 'snapshots'],
    queryFn: () => api.workspace.snapshots.query({ taskId }),
    enabled: isReady,
  });
  const snapshot = snapshots.data?.find(({ id }) => id === snapshotId);

  function toggleSplit() {
    localStorage.setItem(SPLIT_KEY, String(!split));
    setSplit(!split);
  }

  return (
    <>
      <div className="flex min-h-11 shrink-0 items-center gap-1 border-b px-2 py-1">
        <Select
          quiet
          aria-label={t('scope')}
          value={snapshotId}
          onChange={(event) => setSnapshotId(event.target.value)}
        >
          <option value="">{t(isCramped ? 'allShort' : 'all')}</option>
          {snapshots.data?.map(({ id, kind, label, changed, createdAt }) => {
            const time = format.dateTime(new Date(createdAt), { timeStyle: 'short' });
            return (
              <option key={id} value={id}>
                {kind === 'turn'
                  ? t('turn', { time, label, changed: String(changed) })
                  : t(label === 'update' ? 'beforeUpdate' : 'beforeRestore', { time })}
              </option>
            );
          })}
          {snapshots.data?.length === limits.snapshots && (
            <option disabled>{t('oldestDropped', { count: limits.snapshots })}</option>
          )}
        </Select>
        <span className="flex-1" />
        {isTouch && (
          <IconButton
            icon={MessageSquarePlus}
            label={t('comment')}
            aria-pressed={isCommenting}
            onClick={() => setIsCommenting(!isCommenting)}
            className={toggleClass}
          />
        )}
        {!isPhone && (
          <IconButton
            icon={Columns2}
            label={t('split')}
            aria-pressed={split}
            onClick={toggleSplit}
            className={toggleClass}
          />
        )}
        {!(isCramped && snapshot) && <DeliveryButtons task={task} isReady={isReady} />}
      </div>
      {isCommenting && (
        <p role="status" className="shrink-0 border-b bg-accent-wash px-4 py-1.5 text-accent text-xs">
          {t('commentHint')}
        </p>
      )}
      <div key={snapshotId} className="flex flex-1 flex-col overflow-y-auto">
        {!snapshot && <DeliveryStanding task={task} isReady={isReady} />}
        <ChangeList
          task={task}
          scope={{
            taskId,
            snapshotId: snapshot?.id,
            isReady,
            split: split && !isPhone,
            picksLines: isCommenting || !isTouch,
          }}
        />
      </div>
      <Suspense>
        {snapshot && isReady && <RewindBar taskId={taskId} snapshot={snapshot} onDone={() => setSnapshotId('')} />}
      </Suspense>
    </>
  );
}

function ChangeList({ task, scope }: { task: Task; scope: DiffScope }) {
  const t = useTranslations('changes');
  const { taskId, snapshotId, isReady } = scope;
  const [limit, setLimit] = useState<number>(limits.changedFilesPage);
  const changes = useChanges({ taskId, isReady, snapshotId, limit });
  if (!changes.data) return isReady && <QueryFallback query={changes} />;
  const threads = <PullRequestThreads task={task} scope={scope} changes={changes.data} />;
  if (changes.data.every(({ total }) => total === 0)) {
    return (
      <>
        {threads}
        <EmptyState
          icon={FileDiff}
          title={t(snapshotId ? 'turnEmptyTitle' : 'emptyTitle')}
          hint={t(snapshotId ? 'turnEmptyHint' : 'emptyHint')}
        />
      </>
    );
  }
  return (
    <div>
      {isReady && <ErrorNote error={changes.error} />}
      {threads}
      {changes.data.map(({ repositoryId, name, baseBranch, total, files }) => (
        <section
          key={repositoryId}
          aria-label={repositoryId === LOOSE_FILES ? t('looseTitle') : name}
          className="flex flex-col gap-2 px-3 pb-3"
        >
          {repositoryId === LOOSE_FILES ? (
            <header className="pt-3 pl-1">
              <h2 className="font-medium">{t('looseTitle')}</h2>
              <p className="text-muted text-xs">{t('looseHint')}</p>
            </header>
          ) : (
            <header className="flex items-baseline gap-2 pt-3 pl-1">
              <h2 className="truncate font-medium">{name}</h2>
              <span className="flex-1 truncate text-muted text-xs">
                {t(snapshotId ? 'turnSummary' : 'summary', { count: total, base: baseBranch })}
              </span>
            </header>
          )}
          {files.map((file) => (
            <ChangedFileRow
              key={file.path}
              scope={scope}
              repository={{ id: repositoryId, name }}
              file={file}
              startsOpen={total <= OPEN_AT_FIRST}
            />
          ))}
          {total > files.length && (
            <Button
              disabled={!isReady}
              busy={isReady && changes.isPlaceholderData}
              onClick={() => setLimit(limit + limits.changedFilesPage)}
            >
              {t('moreFiles', { count: total - files.length })}
            </Button>
          )}
        </section>
      ))}
    </div>
  );
}
