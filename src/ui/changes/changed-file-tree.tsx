import clsx from 'clsx';
import { Check, ChevronRight, FileDiff, FileMinus, FilePlus, FileSymlink, Folder, MessageSquare } from 'lucide-react';
import { type Ref, useDeferredValue, useState } from 'react';
import { useTranslations } from 'use-intl';
import { type ListedFile, LOOSE_FILES } from '@/domain/diff';
import { buildTree, type TreeNode } from '@/domain/file-tree';
import { useLineThreads } from '../comments/line-threads';
import { Input } from '../kit/field';
import { useCurrentFile, useFollowCurrentFile } from './file-navigation';
import { fileKey } from './file-threads';
import type { ChangeGroup } from './use-changes';

const entryClass =
  'target flex min-h-7 w-full items-center gap-1.5 rounded-md px-1.5 text-left -outline-offset-2 [contain-intrinsic-size:auto_1.75rem] [content-visibility:auto] hover:bg-wash';
const looks = {
  added: { icon: FilePlus, tone: 'text-good' },
  modified: { icon: FileDiff, tone: 'text-muted' },
  deleted: { icon: FileMinus, tone: 'text-bad' },
  renamed: { icon: FileSymlink, tone: 'text-accent' },
};

type Entry = ListedFile & { key: string; isViewed: boolean };

interface TreeProps {
  groups: ChangeGroup[];
  viewedVersions: Map<string, string>;
  filter: Ref<HTMLInputElement>;
  className: string;
  onChoose(key: string): void;
}

export function ChangedFileTree({ groups, viewedVersions, filter, className, onChoose }: TreeProps) {
  const t = useTranslations('diff');
  useFollowCurrentFile();
  const [typed, setTyped] = useState('');
  const wanted = useDeferredValue(typed.trim().toLowerCase());
  const matches = (text: string) =>
    groups.map(({ repositoryId, name, files }) => ({
      name: repositoryId === LOOSE_FILES ? t('looseTitle') : name,
      entries: files
        .filter(({ path }) => path.toLowerCase().includes(text))
        .map((file): Entry => {
          const key = fileKey(repositoryId, file.path);
          return { ...file, key, isViewed: viewedVersions.get(key) === file.version };
        }),
    }));
  const found = matches(wanted).filter(({ entries }) => entries.length > 0);
  const nodes = found.flatMap(({ name, entries }): TreeNode<Entry>[] => {
    const children = buildTree(entries);
    return groups.length > 1 ? [{ kind: 'folder', name, children }] : children;
  });
  return (
    <nav aria-label={t('tree')} className={clsx('flex min-h-0 flex-col bg-surface', className)}>
      <form
        className="p-2 pb-1"
        onSubmit={(event) => {
          event.preventDefault();
          const [first] = matches(typed.trim().toLowerCase()).flatMap(({ entries }) => entries);
          if (first) onChoose(first.key);
        }}
      >
        <Input
          ref={filter}
          type="search"
          aria-label={t('filter')}
          placeholder={t('filter')}
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
      </form>
      <div className="overflow-y-auto p-1.5 pt-1">
        {nodes.length > 0 ? (
          <Nodes key={wanted} nodes={nodes} onChoose={onChoose} />
        ) : (
          <p className="p-2 text-muted">{t('noMatch')}</p>
        )}
      </div>
    </nav>
  );
}

interface NodesProps {
  nodes: TreeNode<Entry>[];
  onChoose(key: string): void;
}

function Nodes({ nodes, onChoose }: NodesProps) {
  return (
    <ul>
      {nodes.map((node) =>
        node.kind === 'folder' ? (
          <FolderNode key={`${node.name}/`} name={node.name} nodes={node.children} onChoose={onChoose} />
        ) : (
          <FileNode key={node.file.key} name={node.name} entry={node.file} onChoose={onChoose} />
        ),
      )}
    </ul>
  );
}

function FileNode({ name, entry, onChoose }: Pick<NodesProps, 'onChoose'> & { name: string; entry: Entry }) {
  const t = useTranslations('diff');
  const { key, path, status, isViewed } = entry;
  const { icon: Icon, tone } = looks[status];
  const isCurrent = useCurrentFile((current) => current.key === key);
  const hasOpenThread = useLineThreads((byFile) => byFile[key]?.some(({ thread }) => thread.resolvedBy === null));
  return (
    <li>
      <button
        type="button"
        title={path}
        aria-current={isCurrent}
        onClick={() => onChoose(key)}
        className={clsx(entryClass, isCurrent && 'bg-wash')}
      >
        <Icon className={tone} />
        <span className={clsx('flex-1 truncate', isViewed && 'text-muted')}>{name}</span>
        {status !== 'modified' && <span className="sr-only">{t(`status.${status}`)}</span>}
        {hasOpenThread && <MessageSquare role="img" aria-label={t('hasComments')} className="size-3.5 text-accent" />}
        {isViewed && <Check role="img" aria-label={t('viewed')} className="size-3.5 text-accent" />}
      </button>
    </li>
  );
}

function FolderNode({ name, ...props }: NodesProps & { name: string }) {
  const [isOpen, setIsOpen] = useState(true);
  return (
    <li>
      <button
        type="button"
        aria-expanded={isOpen}
        title={name}
        onClick={() => setIsOpen(!isOpen)}
        className={entryClass}
      >
        <Folder className="text-muted" />
        <span className="flex-1 truncate">{name}</span>
        <ChevronRight className={clsx('size-3.5 text-muted', isOpen && 'rotate-90')} />
      </button>
      {isOpen && (
        <div className="ml-3 border-l pl-1">
          <Nodes {...props} />
        </div>
      )}
    </li>
  );
}
