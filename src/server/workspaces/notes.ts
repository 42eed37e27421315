import { existsSync } from 'node:fs';
import { limits } from '@/domain/limits';
import type { WorkspaceNote } from '@/domain/workspace';
import type { Checkout } from './workspace-row';

/** One note, or none if there is nothing to name. */
export function notesOf(
  kind: WorkspaceNote['kind'],
  checkout: Pick<Checkout, 'name'>,
  paths: string[],
): WorkspaceNote[] {
  if (paths.length === 0) return [];
  const named = paths.slice(0, limits.notedPaths);
  return [{ kind, repository: checkout.name, paths: named, more: paths.length - named.length }];
}

/** The notes that outlive a checkout's folder. Work that was moved aside is named for as long as it lies there. */
export const lastingNotes = ({ notes }: Checkout) =>
  notes.filter(
    ({ kind, paths }) =>
      kind === 'folder_not_tracked' || (kind === 'moved_aside' && paths.some((path) => existsSync(path))),
  );
