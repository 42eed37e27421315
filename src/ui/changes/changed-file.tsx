import { useQueryClient } from '@tanstack/react-query';
import clsx from 'clsx';
import { ChevronRight, Ellipsis, FileText, Pencil, Undo2 } from 'lucide-react';
import { memo, useRef, useState } from 'react';
import { useTranslations } from 'use-intl';
import { type ListedFile, LOOSE_FILES, numberLines } from '@/domain/diff';
import { imageTypeOf } from '@/domain/image-types';
import { limits } from '@/domain/limits';
import { api } from '@/store/api';
import { useEditing } from '../files/editing';
import { FileEditor } from '../files/lazy-file-editor';
import { useShowFile } from '../files/opened-file';
import { IconButton } from '../kit/button';
import { Loading } from '../kit/feedback';
import { Menu, type MenuItem } from '../kit/menu';
import { useAction } from '../kit/use-action';
import { fileChangeQuery } from './file-change-query';
import { FileDiff } from './file-diff';
import { FileFacts } from './file-facts';
import { fileKey } from './file-threads';
import { ImageChange } from './image-change';
import { useRefreshSeen } from './looks';
import { RevertDialog, type RevertTarget } from './revert-dialog';
import { useAllComments } from './use-all-comments';
import { useIsNear } from './use-is-near';
import { ViewedButton } from './viewed-button';

const ROW_PX = 20;
const USUAL_CONTEXT_ROWS = 6;

/** Which changes are on screen, and how. */
export interface DiffScope {
  taskId: string;
  snapshotId: string | undefined;
  /** The old side is then the reader's last look, and not the base. */
  sinceLook?: boolean;
  isReady: boolean;
  split: boolean;
  hidesWhitespace?: boolean;
  picksLines: boolean;
}

export interface FileProps {
  scope: DiffScope;
  /** `from` is what its files are compared with. */
  repository: { id: string; name: string; from: string };
  file: ListedFile;
}

interface ChangedFileProps extends FileProps {
  startsOpen: boolean;
  /** Set in the Changes panel, where a file can be marked, edited and reverted. */
  isInReview?: boolean;
  /** The version that the reader marked as viewed. */
  viewedVersion?: string;
  /** Its diff is read without waiting for it to come near the screen. */
  loadsAtOnce?: boolean;
  /** The latest Collapse all or Expand all. */
  fold?: { isOpen: boolean };
}

/** A person's choice holds until the next fold. A file that they closed opens again when it changes. */
function useIsOpen({ file: { version }, fold }: ChangedFileProps, byDefault: boolean) {
  const [choice, setChoice] = useState<{ isOpen?: boolean; version: string | null; fold: typeof fold } | null>(null);
  const holds = choice && choice.fold === fold && (choice.isOpen !== false || choice.version === version);
  const isOpen = (holds ? choice.isOpen : fold?.isOpen) ?? byDefault;
  return [isOpen, (chosen: boolean | undefined) => setChoice({ isOpen: chosen, version, fold })] as const;
}

export const ChangedFileRow = memo(function ChangedFileRow(props: ChangedFileProps) {
  const t = useTranslations('diff');
  const { scope, repository, file, startsOpen, isInReview = false, viewedVersion } = props;
  const { taskId } = scope;
  const { path, previousPath, version } = file;
  const address = { repositoryId: repository.id, path };
  const card = useRef<HTMLDivElement>(null);
  const comments = useAllComments({ scope, repository, file });
  const editing = useEditing(taskId, address);
  const [reverting, setReverting] = useState<RevertTarget | null>(null);
  const queries = useQueryClient();
  const showFile = useShowFile(taskId);
  const refreshSeen = useRefreshSeen(taskId);

  const mark = useAction(async (isViewed: boolean, shown: string) => {
    await api.changes.markViewed.mutate({ taskId, ...address, previousPath, version: shown, isViewed });
    await refreshSeen();
  });
  const isViewed = mark.args?.[0] ?? viewedVersion === version;
  const hasActions = isInReview && version !== null;
  const isEditing = hasActions && editing.isEditing;
  const [isOpen, setIsOpen] = useIsOpen(props, isEditing || (!isViewed && (startsOpen || comments.opensFile === true)));
  const isNear = useIsNear(card, props.loadsAtOnce === true);

  /** Closing a file from the middle of it would otherwise leave the screen somewhere among the later ones. */
  function choose(chosen: boolean | undefined) {
    const heading = card.current?.firstElementChild;
    const isStuck =
      heading && heading.getBoundingClientRect().top > (card.current?.getBoundingClientRect().top ?? 0) + 2;
    if (isStuck) card.current?.scrollIntoView();
    setIsOpen(chosen);
  }

  const mayRevert = hasActions && scope.isReady && !scope.sinceLook && repository.id !== LOOSE_FILES;
  const items: MenuItem[] = [];
  if (hasActions && file.status !== 'deleted') {
    items.push({ label: t('showFile'), icon: FileText, onSelect: () => showFile({ address, line: null }) });
    const edit = () => {
      editing.start();
      setIsOpen(true);
    };
    if (!imageTypeOf(path)) items.push({ label: t('edit'), icon: Pencil, onSelect: edit });
  }
  if (mayRevert) {
    items.push({ label: t('revertFile'), icon: Undo2, danger: true, onSelect: () => setReverting({ version }) });
  }

  /** Known once the diff has been read. */
  function firstChangedLine() {
    const change = queries.getQueryData(fileChangeQuery(props).queryKey);
    const [hunk] = change?.kind === 'text' ? change.diff.hunks : [];
    return hunk && hunk.newStart + numberLines(hunk).findIndex(({ kind }) => kind !== 'context');
  }

  function body() {
    if (isEditing) {
      return (
        <FileEditor
          taskId={taskId}
          address={address}
          isReady={scope.isReady}
          line={firstChangedLine()}
          className="h-[min(32rem,60dvh)] max-md:h-[50dvh]"
        />
      );
    }
    if (!isNear && !comments.opensFile) return <Placeholder file={file} />;
    if (imageTypeOf(path)) {
      return (
        <>
          {comments.above?.([])}
          <ImageChange scope={scope} repository={repository} file={file} />
        </>
      );
    }
    return (
      <FileDiff
        scope={scope}
        repository={repository}
        file={file}
        comments={comments}
        placeholder={<Placeholder file={file} isLoading={scope.isReady} />}
        onRevert={mayRevert ? setReverting : undefined}
      />
    );
  }

  return (
    // biome-ignore lint/a11y/useSemanticElements: it is no form, and a landmark for each file would bury the others
    <div
      ref={card}
      role="group"
      aria-label={path}
      data-file={fileKey(repository.id, path)}
      className="shrink-0 scroll-mt-(--pinned) overflow-clip rounded-lg border"
    >
      <div
        className={clsx(
          'flex items-center bg-canvas pr-0.5 text-xs',
          isInReview && 'sticky top-(--pinned) z-5',
          isOpen && 'border-b',
        )}
      >
        <button
          type="button"
          data-heading
          aria-expanded={isOpen}
          onClick={() => choose(!isOpen)}
          className="target flex min-h-9 min-w-0 flex-1 items-center gap-2 rounded-lg py-1 pr-1 pl-2.5 text-left -outline-offset-2"
        >
          <ChevronRight className={clsx('size-3.5 text-muted transition-transform', isOpen && 'rotate-90')} />
          <FileFacts file={file} hasChangedSinceViewed={viewedVersion !== undefined && viewedVersion !== version} />
          {comments.count}
        </button>
        {hasActions && (
          <ViewedButton
            isViewed={isViewed}
            busy={mark.busy}
            onToggle={() => {
              choose(undefined);
              void mark.run(!isViewed, version);
            }}
          />
        )}
        {items.length > 0 && (
          <Menu
            trigger={<IconButton icon={Ellipsis} label={t('fileActions')} className="-outline-offset-2" />}
            groups={[{ items }]}
          />
        )}
      </div>
      {isOpen && <div className="flex flex-col">{body()}</div>}
      {reverting && (
        <RevertDialog
          scope={scope}
          repository={repository}
          file={file}
          target={reverting}
          onClose={() => setReverting(null)}
        />
      )}
    </div>
  );
});

/** About as tall as the diff will be, so that the scroll bar holds still. */
function Placeholder({ file: { lines }, isLoading = false }: { file: ListedFile; isLoading?: boolean }) {
  const rows = Math.min(limits.diffLines, lines ? lines.added + lines.removed + USUAL_CONTEXT_ROWS : 2);
  return <div style={{ height: rows * ROW_PX }}>{isLoading && <Loading />}</div>;
}
