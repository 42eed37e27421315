import {
  CheckCheck,
  ChevronsDownUp,
  ChevronsUpDown,
  Columns2,
  Ellipsis,
  ExternalLink,
  ListTree,
  type LucideIcon,
  Maximize2,
  MessageSquarePlus,
  Minimize2,
  Pilcrow,
} from 'lucide-react';
import { useLayoutEffect, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import { useTranslations } from 'use-intl';
import type { Task } from '@/domain/task';
import { LocalEditorDialog } from '../files/local-editor';
import { Button, IconButton } from '../kit/button';
import { Menu, type MenuItem } from '../kit/menu';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';
import { useCloseOnBack } from '../kit/use-close-on-back';
import { useIsPhone, useIsTouch } from '../kit/use-media';
import type { DiffScope } from './changed-file';
import { ChangedFileTree } from './changed-file-tree';
import { showChangedFile, useChangeKeys } from './file-navigation';
import { fileKey } from './file-threads';
import { useRecordLook } from './looks';
import { NewsSinceLook } from './news-since-look';
import type { ChangeGroup } from './use-changes';
import { type Toggle, useViewSetting } from './view-settings';

/** From this width the tree stands beside the diff. Below it, it covers the diff while it is open. */
const ROOM_FOR_TREE_PX = 760;
const toggleClass = 'aria-pressed:bg-accent-wash aria-pressed:text-accent';

interface ChangeToolsProps {
  task: Task;
  scope: DiffScope;
  groups: ChangeGroup[];
  viewedVersions: Map<string, string>;
  toggles: Record<'split' | 'whitespace' | 'commenting' | 'maximized', Toggle>;
  onFold(isOpen: boolean): void;
  onShowSinceLook(): void;
}

function useHasRoomForTree() {
  const bar = useRef<HTMLDivElement>(null);
  const [hasRoom, setHasRoom] = useState(false);
  useLayoutEffect(() => {
    const measure = () => setHasRoom((bar.current?.clientWidth ?? 0) >= ROOM_FOR_TREE_PX);
    const observer = new ResizeObserver(measure);
    if (bar.current) observer.observe(bar.current);
    measure();
    return () => observer.disconnect();
  }, []);
  return { bar, hasRoom };
}

/** The bar above the diff and the tree beside it, as cells of the panel's grid. */
export default function ChangeTools({
  task,
  scope,
  groups,
  viewedVersions,
  toggles,
  onFold,
  onShowSinceLook,
}: ChangeToolsProps) {
  const t = useTranslations('diff');
  const isPhone = useIsPhone();
  const isTouch = useIsTouch();
  const { bar, hasRoom } = useHasRoomForTree();
  const hidesTree = useViewSetting('hide-file-tree');
  const [isTreeOver, setIsTreeOver] = useState(false);
  const [isChoosingEditor, setIsChoosingEditor] = useState(false);
  const filter = useRef<HTMLInputElement>(null);
  const showsTree = hasRoom ? !hidesTree.isOn : isTreeOver;
  const toggleTree = hasRoom ? hidesTree.toggle : () => setIsTreeOver(!isTreeOver);
  useCloseOnBack(showsTree && !hasRoom, () => setIsTreeOver(false));
  useChangeKeys(() => {
    if (!showsTree) flushSync(toggleTree);
    filter.current?.select();
  });

  const recordLook = useRecordLook(task.id);
  const markSeen = useAction(async () => {
    await recordLook();
    toast.success(t('lookRecorded'));
  });

  const total = groups.reduce((sum, group) => sum + group.total, 0);
  const viewed = groups.flatMap(({ repositoryId, files }) =>
    files.filter(({ path, version }) => viewedVersions.get(fileKey(repositoryId, path)) === version),
  ).length;
  const isWholeChange = !scope.snapshotId && !scope.sinceLook;
  const items: MenuItem[] = [
    { label: t('collapseAll'), icon: ChevronsDownUp, onSelect: () => onFold(false) },
    { label: t('expandAll'), icon: ChevronsUpDown, onSelect: () => onFold(true) },
  ];
  if (!scope.snapshotId) items.push({ label: t('recordLook'), icon: CheckCheck, onSelect: () => markSeen.run() });
  if (!isPhone) items.push({ label: t('localEditor'), icon: ExternalLink, onSelect: () => setIsChoosingEditor(true) });
  const toggle = ({ isOn, toggle: onClick }: Toggle, icon: LucideIcon, label: string) => (
    <IconButton icon={icon} label={label} aria-pressed={isOn} onClick={onClick} className={toggleClass} />
  );

  return (
    <>
      <div ref={bar} className="col-span-2 row-start-1">
        <div className="flex items-center gap-0.5 border-b px-2 pointer-fine:py-1">
          <Button
            variant="ghost"
            icon={ListTree}
            title={t('tree')}
            aria-pressed={showsTree}
            onClick={toggleTree}
            className={`${toggleClass} min-w-0 shrink! px-2!`}
          >
            <span className="truncate">
              {isWholeChange ? t('viewedCount', { viewed, total }) : t('fileCount', { total })}
            </span>
          </Button>
          <span className="flex-1" />
          {isTouch && toggle(toggles.commenting, MessageSquarePlus, t('comment'))}
          {toggle(toggles.whitespace, Pilcrow, t('hideWhitespace'))}
          {!isPhone && toggle(toggles.split, Columns2, t('split'))}
          {toggle(toggles.maximized, toggles.maximized.isOn ? Minimize2 : Maximize2, t('maximize'))}
          <Menu trigger={<IconButton icon={Ellipsis} label={t('more')} busy={markSeen.busy} />} groups={[{ items }]} />
        </div>
        {toggles.commenting.isOn && (
          <p role="status" className="border-b bg-accent-wash px-4 py-1.5 text-accent text-xs">
            {t('commentHint')}
          </p>
        )}
        {isWholeChange && <NewsSinceLook scope={scope} onShow={onShowSinceLook} />}
      </div>
      {showsTree && (
        <ChangedFileTree
          groups={groups}
          viewedVersions={viewedVersions}
          filter={filter}
          className={hasRoom ? 'col-start-1 row-start-2 w-60 border-r' : 'z-15 col-start-2 row-start-2'}
          onChoose={(key) => {
            setIsTreeOver(false);
            showChangedFile(key);
          }}
        />
      )}
      {isChoosingEditor && <LocalEditorDialog task={task} onClose={() => setIsChoosingEditor(false)} />}
    </>
  );
}
