import { useDeferredValue, useMemo } from 'react';
import { useTranslations } from 'use-intl';
import { LOOSE_FILES } from '@/domain/diff';
import { Button } from '../kit/button';
import { ChangedFileRow, type DiffScope } from './changed-file';
import { fileKey } from './file-threads';
import type { ChangeGroup } from './use-changes';

/** This many files are rendered at once, and the rest in a deferred render. */
const DRAWN_FIRST = 10;
/** This many diffs are read without waiting for them to come near the screen. */
const READ_AT_ONCE = 2;

interface ChangeListProps {
  scope: DiffScope;
  groups: ChangeGroup[];
  /** By `fileKey`. */
  viewedVersions: Map<string, string>;
  fold: { isOpen: boolean } | undefined;
  isLoadingMore: boolean;
  onMore(): void;
}

export default function ChangeList({ groups, ...props }: ChangeListProps) {
  return groups.map((group) => <Group key={group.repositoryId} group={group} {...props} />);
}

function Group({
  group,
  scope,
  viewedVersions,
  fold,
  isLoadingMore,
  onMore,
}: Omit<ChangeListProps, 'groups'> & { group: ChangeGroup }) {
  const t = useTranslations('diff');
  const { repositoryId: id, name, from, baseBranch, total } = group;
  const repository = useMemo(() => ({ id, name, from }), [id, name, from]);
  const drawn = Math.max(DRAWN_FIRST, useDeferredValue(group.files.length, 0));
  const isPartOfChange = scope.snapshotId !== undefined || scope.sinceLook;
  return (
    <section
      aria-label={id === LOOSE_FILES ? t('looseTitle') : name}
      className="flex shrink-0 flex-col gap-2 px-3 pb-3 max-md:px-2"
    >
      {id === LOOSE_FILES ? (
        <header className="pt-3 pl-1">
          <h2 className="font-medium">{t('looseTitle')}</h2>
          <p className="text-muted text-xs">{t('looseHint')}</p>
        </header>
      ) : (
        <header className="flex items-baseline gap-2 pt-3 pl-1">
          <h2 className="truncate font-medium">{name}</h2>
          <span className="flex-1 truncate text-muted text-xs">
            {t(isPartOfChange ? 'turnSummary' : 'summary', { count: total, base: baseBranch })}
          </span>
        </header>
      )}
      {group.files.slice(0, drawn).map((file, index) => (
        <ChangedFileRow
          key={file.path}
          scope={scope}
          repository={repository}
          file={file}
          isInReview
          // A file that was undone since the last look can be back at a version that was marked before it.
          viewedVersion={
            scope.snapshotId || (scope.sinceLook && id !== LOOSE_FILES)
              ? undefined
              : viewedVersions.get(fileKey(id, file.path))
          }
          startsOpen={!file.isGenerated}
          loadsAtOnce={index < READ_AT_ONCE}
          fold={fold}
        />
      ))}
      {total > group.files.length && (
        <Button disabled={!scope.isReady} busy={isLoadingMore} onClick={onMore}>
          {t('moreFiles', { count: total - group.files.length })}
        </Button>
      )}
    </section>
  );
}
