import { create } from 'zustand';
import { inProject } from '@/store/open-project';
import { useGo } from '../shell/use-go';
import { showPanel } from '../task/shown-panel';

export interface FileAddress {
  repositoryId: string;
  path: string;
}

export interface OpenedFile {
  address: FileAddress;
  line: number | null;
}

/** By task: a file that a link asked for, until the Files panel has taken it. */
const useRequests = create<Record<string, OpenedFile | undefined>>(() => ({}));

/** A link can also stand outside the task's page, as in Needs you. */
export function useShowFile(taskId: string) {
  const go = useGo();
  return (file: OpenedFile) => {
    useRequests.setState({ [taskId]: file });
    showPanel(taskId, 'files');
    go(`/tasks/${taskId}`);
  };
}

export const useRequestedFile = (taskId: string) => useRequests((requests) => requests[taskId]);

export const forgetRequestedFile = (taskId: string) => useRequests.setState({ [taskId]: undefined });

export const rawFileUrl = (taskId: string, address: FileAddress) =>
  inProject(`/workspace-file?${new URLSearchParams({ taskId, ...address })}`);
