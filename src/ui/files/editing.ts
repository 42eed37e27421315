// Which files a person is editing. An edit that differs from the file is a draft, which outlives the panel and a reload.

import { create } from 'zustand';
import { useShallow } from 'zustand/react/shallow';
import { useDrafts } from '@/store/draft-storage';
import { workIdOf } from '@/store/work-id';
import type { FileAddress } from './opened-file';

/** By draft name: editors that are open, with or without a draft. */
const useOpenEditors = create<Record<string, boolean | undefined>>(() => ({}));

const prefixOf = (taskId: string) => `edit ${workIdOf(taskId)} `;

export const draftNameOf = (taskId: string, { repositoryId, path }: FileAddress) =>
  `${prefixOf(taskId)}${repositoryId} ${path}`;

export function useEditing(taskId: string, address: FileAddress) {
  const name = draftNameOf(taskId, address);
  const hasDraft = useDrafts((drafts) => drafts[name] !== undefined);
  const isOpen = useOpenEditors((editors) => editors[name] === true);
  return {
    isEditing: hasDraft || isOpen,
    start: () => useOpenEditors.setState({ [name]: true }),
    stop: () => useOpenEditors.setState({ [name]: false }),
  };
}

export function useUnsavedFiles(taskId: string): FileAddress[] {
  const prefix = prefixOf(taskId);
  const names = useDrafts(
    useShallow((drafts) => Object.keys(drafts).filter((name) => name.startsWith(prefix) && drafts[name])),
  );
  return names.map((name) => {
    const [repositoryId = '', ...words] = name.slice(prefix.length).split(' ');
    return { repositoryId, path: words.join(' ') };
  });
}
