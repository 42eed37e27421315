import { useQuery } from '@tanstack/react-query';
import clsx from 'clsx';
import { CheckCheck, FileDiff } from 'lucide-react';
import { Suspense, useMemo, useState } from 'react';
import { useFormatter, useTranslations } from 'use-intl';
import { limits } from '@/domain/limits';
import type { Task } from '@/domain/task';
import type { SnapshotSummary } from '@/domain/workspace';
import { api } from '@/store/api';
import { createTabStore } from '@/store/tab-store';
import { Button } from '../kit/button';
import { EmptyState, ErrorNote, Loading, QueryFallback } from '../kit/feedback';
import { onDemand } from '../kit/on-demand';
import { Select } from '../kit/select';
import { useCloseOnBack } from '../kit/use-close-on-back';
import { useIsPhone, useIsTouch } from '../kit/use-media';
import { withScreenMessages } from '../shell/screen-messages';
import { filesKey } from '../workspace/use-workspace-access';
import { WorkspaceGate } from '../workspace/workspace-gate';
import type { DiffScope } from './changed-file';
import { DeliveryButtons, DeliveryStanding, useRepositoriesOf } from './delivery';
import { fileKey } from './file-threads';
import { useSeen } from './looks';
import { PullRequestThreads } from './pull-request-threads';
import { ReviewBar } from './review-bar';
import { useChanges } from './use-changes';
import { type Toggle, useViewSetting } from './view-settings';

const RewindBar = onDemand(() => withScreenMessages(import('./rewind')));
const ChangeList = onDemand(() => withScreenMessages(import('./change-list')));
// If its script does not arrive it shows nothing, since the list beneath it reports such a failure.
const ChangeTools = onDemand(
  () => withScreenMessages(import('./change-tools')),
  () => null,
);

const SINCE_LOOK = 'since-look';
const fillsWindow =
  'fixed inset-0 z-20 bg-surface pt-[env(safe-area-inset-top)] pr-[env(safe-area-inset-right)] pb-[env(safe-area-inset-bottom)] pl-[env(safe-area-inset-left)]';
const restoreLabels = { update: 'beforeUpdate', revert: 'beforeRevert' } as const;

/** By task: whether this tab shows only what changed since the reader's last look. */
const useShowsSinceLook = createTabStore<boolean>('taskproof.since-look');

function useToggle(): Toggle {
  const [isOn, setIsOn] = useState(false);
  return { isOn, toggle: () => setIsOn(!isOn) };
}

export default function ChangesPanel({ task }: { task: Task }) {
  const maximized = useToggle();
  useCloseOnBack(maximized.isOn, maximized.toggle);
  return (
    <WorkspaceGate task={task} whileClosed={<DeliveryStanding task={task} isReady={false} />}>
      {(isReady) => (
        <div className={clsx('flex min-h-0 flex-1 flex-col', maximized.isOn && fillsWindow)}>
          <Changes task={task} isReady={isReady} maximized={maximized} />
          <ReviewBar task={task} />
        </div>
      )}
    </WorkspaceGate>
  );
}

function Changes({ task, isReady, maximized }: { task: Task; isReady: boolean; maximized: Toggle }) {
  const t = useTranslations('changes');
  const isPhone = useIsPhone();
  const isTouch = useIsTouch();
  // The buttons for a forge have longer names, which leave a phone little room for the rest.
  const isCramped = useRepositoriesOf(task).hasForge && isPhone;
  // On a touch screen, lines are too small to tap, so they can be picked only in this mode, which makes them taller.
  const commenting = useToggle();
  const split = useViewSetting('split-diffs');
  const whitespace = useViewSetting('hide-whitespace');
  const taskId = task.id;
  const [chosenSnapshotId, setSnapshotId] = useState('');
  const [limit, setLimit] = useState<number>(limits.shownChangedFiles);
  const [fold, setFold] = useState<{ isOpen: boolean }>();
  const snapshots = useQuery({
    queryKey: [...filesKey(taskId), 'snapshots'],
    queryFn: () => api.workspace.snapshots.query({ taskId }),
    enabled: isReady,
  });
  const snapshot = snapshots.data?.find(({ id }) => id === chosenSnapshotId);
  const snapshotId = snapshot?.id;
  const sinceLook = useShowsSinceLook((byTask) => byTask[taskId]) === true && !snapshot;
  const shown = snapshotId ?? (sinceLook ? SINCE_LOOK : '');

  const changes = useChanges({ taskId, isReady, snapshotId, sinceLook, limit });
  const seen = useSeen(taskId, isReady);
  const marks = seen.data?.marks;
  const viewedVersions = useMemo(
    () => new Map(marks?.map(({ repositoryId, path, version }) => [fileKey(repositoryId, path), version])),
    [marks],
  );
  const isSplit = split.isOn && !isPhone;
  const picksLines = commenting.isOn || !isTouch;
  const scope = useMemo(
    (): DiffScope => ({
      taskId,
      snapshotId,
      sinceLook,
      isReady,
      split: isSplit,
      hidesWhitespace: whitespace.isOn,
      picksLines,
    }),
    [taskId, snapshotId, sinceLook, isReady, isSplit, whitespace.isOn, picksLines],
  );
  // Without the marks, viewed files would open and then close.
  const groups = seen.isLoading ? undefined : changes.data;
  const hasFiles = groups?.some(({ total }) => total > 0) ?? false;

  function show(choice: string) {
    useShowsSinceLook.setState({ [taskId]: choice === SINCE_LOOK });
    setSnapshotId(choice);
    setFold(undefined);
  }

  function empty() {
    if (!sinceLook) {
      const hint = t(snapshot ? 'turnEmptyHint' : 'emptyHint');
      return <EmptyState icon={FileDiff} title={t(snapshot ? 'turnEmptyTitle' : 'emptyTitle')} hint={hint} />;
    }
    return (
      <EmptyState icon={CheckCheck} title={t('lookEmptyTitle')} hint={t('lookEmptyHint')}>
        <Button onClick={() => show('')}>{t('showAll')}</Button>
      </EmptyState>
    );
  }

  return (
    <>
      <div className="flex min-h-11 shrink-0 items-center gap-1 border-b px-2 py-1">
        <Select quiet aria-label={t('scope')} value={shown} onChange={(event) => show(event.target.value)}>
          <option value="">{t(isCramped ? 'allShort' : 'all')}</option>
          {(seen.data?.hasLooked || sinceLook) && <option value={SINCE_LOOK}>{t('sinceLook')}</option>}
          <SnapshotOptions snapshots={snapshots.data ?? []} />
        </Select>
        <span className="flex-1" />
        {!(isCramped && shown) && !task.entrantOfId && <DeliveryButtons task={task} isReady={isReady} />}
        {maximized.isOn && !hasFiles && <Button onClick={maximized.toggle}>{t('restoreSize')}</Button>}
      </div>
      <div className="grid min-h-0 flex-1 grid-cols-[auto_minmax(0,1fr)] grid-rows-[auto_minmax(0,1fr)]">
        <Suspense>
          {groups && hasFiles && (
            <ChangeTools
              task={task}
              scope={scope}
              groups={groups}
              viewedVersions={viewedVersions}
              toggles={{ split, whitespace, commenting, maximized }}
              onFold={(isOpen) => setFold({ isOpen })}
              onShowSinceLook={() => show(SINCE_LOOK)}
            />
          )}
        </Suspense>
        <div
          key={shown}
          data-changes
          className="@container relative col-start-2 row-start-2 flex flex-col overflow-y-auto [--pinned:0px] has-[>[data-pinned]]:[--pinned:2.75rem]"
        >
          {!shown && <DeliveryStanding task={task} isReady={isReady} />}
          {!groups && isReady && <QueryFallback query={changes} />}
          {groups && isReady && <ErrorNote error={changes.error ?? seen.error} />}
          {groups && <PullRequestThreads task={task} scope={scope} changes={groups} />}
          {groups && !hasFiles && empty()}
          <Suspense fallback={<Loading />}>
            {groups && hasFiles && (
              <ChangeList
                scope={scope}
                groups={groups}
                viewedVersions={viewedVersions}
                fold={fold}
                isLoadingMore={changes.isLoadingMore}
                onMore={() => setLimit(limit + limits.shownChangedFiles)}
              />
            )}
          </Suspense>
        </div>
      </div>
      <Suspense>
        {snapshot && isReady && <RewindBar taskId={taskId} snapshot={snapshot} onDone={() => show('')} />}
      </Suspense>
    </>
  );
}

function SnapshotOptions({ snapshots }: { snapshots: SnapshotSummary[] }) {
  const t = useTranslations('changes');
  const format = useFormatter();
  return (
    <>
      {snapshots.map(({ id, kind, label, changed, createdAt }) => {
        const time = format.dateTime(new Date(createdAt), { timeStyle: 'short' });
        const before = label === 'update' || label === 'revert' ? restoreLabels[label] : 'beforeRestore';
        return (
          <option key={id} value={id}>
            {kind === 'turn' ? t('turn', { time, label, changed: String(changed) }) : t(before, { time })}
          </option>
        );
      })}
      {snapshots.length === limits.snapshots && (
        <option disabled>{t('oldestDropped', { count: limits.snapshots })}</option>
      )}
    </>
  );
}
