import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { AppError } from '@/domain/error';
import type { WorkspaceRow } from './workspace-row';

/** Where a task without repositories works: the folder that it was given, or else an empty one of its own. */
export const plainFolderOf = (root: string, { id, folder }: Pick<WorkspaceRow, 'id' | 'folder'>) =>
  folder ?? join(root, id);

/** Outside the folder, which may be a person's own: a git directory that serves only to tell when its files change. */
export const shadowOf = (root: string, workspaceId: string) => join(root, `${workspaceId}.git`);

export async function enterPlainFolder(root: string, workspace: Pick<WorkspaceRow, 'id' | 'folder'>) {
  const folder = plainFolderOf(root, workspace);
  if (workspace.folder === null) await mkdir(folder, { recursive: true });
  else if (!existsSync(folder))
    throw new AppError('precondition', 'The task’s folder was moved or deleted. Put it back.');
  return folder;
}
