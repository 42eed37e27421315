import type { ChangedFile } from '@/domain/diff';
import type { Entrant } from '@/domain/race';

interface RepositoryChanges {
  repositoryId: string;
  name: string;
  tree: string;
  files: ChangedFile[];
}

export interface FileSide {
  entrant: Entrant;
  /** Null if the entrant left this file as it was. */
  changed: { repositoryId: string; tree: string; file: ChangedFile } | null;
}

export interface PairedFile {
  key: string;
  /** With its repository's name, if the task has several. */
  path: string;
  sides: FileSide[];
}

/** One row for each file that any of the entrants changed, in the order of their paths. */
export function pairFiles(changes: { entrant: Entrant; groups: RepositoryChanges[] }[]) {
  const pairs = new Map<string, PairedFile>();
  for (const [side, { entrant, groups }] of changes.entries()) {
    for (const { repositoryId, name, tree, files } of groups) {
      for (const file of files) {
        const key = `${repositoryId} ${file.path}`;
        const pair = pairs.get(key) ?? {
          key,
          path: groups.length > 1 ? `${name}/${file.path}` : file.path,
          sides: changes.map((each): FileSide => ({ entrant: each.entrant, changed: null })),
        };
        pair.sides[side] = { entrant, changed: { repositoryId, tree, file } };
        pairs.set(key, pair);
      }
    }
  }
  return [...pairs.values()].sort((a, b) => a.path.localeCompare(b.path));
}
