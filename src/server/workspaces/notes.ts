import { limits } from '@/domain/limits';
import type { WorkspaceNote } from '@/domain/workspace';
import type { Host } from '@/host/host';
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

/** They tell how the task began, or of files that the server cannot look for. */
const PERMANENT: WorkspaceNote['kind'][] = ['folder_not_tracked', 'base_not_fetched', 'base_behind', 'left_behind'];

/** The notes that outlive a checkout's folder. Work that was moved aside is named for as long as it lies there. */
export async function lastingNotes(host: Host, { notes, workspace }: Checkout) {
  const movedAside = notes.filter(({ kind }) => kind === 'moved_aside').flatMap(({ paths }) => paths);
  const stillThere = workspace.placement ? movedAside : await host.repositories.existing(movedAside);
  return notes.filter(({ kind, paths }) => PERMANENT.includes(kind) || paths.some((path) => stillThere.includes(path)));
}

/** A checkout's notes, with those of one kind replaced. */
export const withNotesOf = (kind: WorkspaceNote['kind'], checkout: Checkout, paths: string[]) => [
  ...checkout.notes.filter((note) => note.kind !== kind),
  ...notesOf(kind, checkout, paths),
];
