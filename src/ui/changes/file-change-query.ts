import { queryOptions } from '@tanstack/react-query';
import { api } from '@/store/api';
import { filesKey } from '../workspace/use-workspace-access';
import type { FileProps } from './changed-file';

export function fileChangeQuery({ scope, repository, file }: FileProps, whole = false) {
  const { taskId, snapshotId, sinceLook, hidesWhitespace, isReady } = scope;
  const { path, previousPath, version } = file;
  const address = { taskId, snapshotId, sinceLook, repositoryId: repository.id, path, previousPath };
  const input = { ...address, whole, hidesWhitespace, withText: true };
  return queryOptions({
    queryKey: [...filesKey(taskId), 'change', input, repository.from, version],
    queryFn: () => api.workspace.fileChange.query(input),
    enabled: isReady,
    // The key names both sides, so an edit to another file does not read this one again.
    staleTime: ({ state: { data } }) => (data?.kind === 'text' && (data.version ?? null) === version ? 'static' : 0),
  });
}
