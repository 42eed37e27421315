import { useInfiniteQuery } from '@tanstack/react-query';
import { File, FileSymlink, Folder as FolderIcon, FolderOpen } from 'lucide-react';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import { api } from '@/store/api';
import { Button } from '../kit/button';
import { QueryFallback } from '../kit/feedback';
import { filesKey } from '../workspace/use-workspace-access';
import type { FileAddress } from './opened-file';

export interface Browser {
  taskId: string;
  isReady: boolean;
  onOpen(address: FileAddress): void;
}

interface EntryProps {
  browser: Browser;
  address: FileAddress;
}

export const entryClass =
  'target flex min-h-7 w-full shrink-0 items-center gap-2 rounded-md px-2 text-left -outline-offset-2 hover:bg-wash';

/** A folder's entries, read when it is opened and a page at a time. */
export function Folder({ browser, address }: EntryProps) {
  const t = useTranslations('files');
  const { taskId, isReady, onOpen } = browser;
  const pages = useInfiniteQuery({
    queryKey: [...filesKey(taskId), 'folder', address],
    queryFn: ({ pageParam: offset }) => api.workspace.folder.query({ taskId, ...address, offset }),
    initialPageParam: 0,
    getNextPageParam: (page) => page.next,
    enabled: isReady,
  });
  if (!pages.data) return isReady && <QueryFallback query={pages} />;
  const entries = pages.data.pages.flatMap((page) => page.entries);
  return (
    <ul>
      {entries.map(({ name, isFolder, isLink }) => {
        const child = { ...address, path: address.path ? `${address.path}/${name}` : name };
        const Icon = isLink ? FileSymlink : File;
        return (
          <li key={name}>
            {isFolder ? (
              <Subfolder browser={browser} address={child} name={name} />
            ) : (
              <button type="button" onClick={() => onOpen(child)} className={entryClass}>
                <Icon className="text-muted" />
                <span className="truncate">{name}</span>
              </button>
            )}
          </li>
        );
      })}
      {entries.length === 0 && <li className="px-2 py-1 text-muted text-xs">{t('emptyFolder')}</li>}
      {pages.hasNextPage && (
        <li>
          <Button
            variant="ghost"
            disabled={!isReady}
            busy={pages.isFetchingNextPage}
            onClick={() => pages.fetchNextPage()}
          >
            {t('more')}
          </Button>
        </li>
      )}
    </ul>
  );
}

function Subfolder({ name, ...props }: EntryProps & { name: string }) {
  const [isOpen, setIsOpen] = useState(false);
  const Icon = isOpen ? FolderOpen : FolderIcon;
  return (
    <>
      <button type="button" aria-expanded={isOpen} onClick={() => setIsOpen(!isOpen)} className={entryClass}>
        <Icon className="text-accent" />
        <span className="truncate">{name}</span>
      </button>
      {isOpen && (
        <div className="ml-4 border-l pl-1">
          <Folder {...props} />
        </div>
      )}
    </>
  );
}
