import { join, relative } from 'node:path';
import { LOOSE_FILES } from '@/domain/diff';
import type { FindFilesInput } from '@/domain/workspace-input';
import type { FolderRef, Host } from '@/host/host';
import { checkoutOf } from './workspace-row';
import type { OpenWorkspace } from './workspaces';

/** What a path that comes with this id is relative to. */
export const folderOf = ({ ref, checkouts, folder }: OpenWorkspace, repositoryId: string): FolderRef =>
  repositoryId === LOOSE_FILES ? { workspace: ref, path: folder } : checkoutOf(checkouts, repositoryId);

/** Best match first. `mention` is the path as the agent sees it. */
export async function findFiles(host: Host, workspace: OpenWorkspace, { query, limit }: FindFilesInput) {
  const { checkouts, folder, startFolder } = workspace;
  return (await host.files.find(checkouts, query, limit)).map(({ checkout: index, path }) => {
    const checkout = index === null ? undefined : checkouts[index];
    return {
      repositoryId: checkout?.repositoryId ?? LOOSE_FILES,
      path,
      mention: relative(startFolder, join(checkout?.path ?? folder, path)),
    };
  });
}
