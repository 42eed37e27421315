import { MOST_IDLE_FOLDERS } from '../clean/folder-pool';
import type { RunnerConnection } from './runner-connection';

export interface LentFolder {
  id: string;
  setUpId: string;
}

/** The clean folders that each runner was last given back. It may have lent or removed any of them since. */
export class ReturnedFolders {
  /** Newest last. */
  private readonly byConnection = new WeakMap<RunnerConnection, { recipeId: string; folder: LentFolder }[]>();

  put(connection: RunnerConnection, recipeId: string, folder: LentFolder) {
    const others = this.byConnection.get(connection)?.filter((each) => each.folder.id !== folder.id) ?? [];
    this.byConnection.set(connection, [...others, { recipeId, folder }].slice(-MOST_IDLE_FOLDERS));
  }

  take(connection: RunnerConnection, recipeId: string) {
    const returned = this.byConnection.get(connection) ?? [];
    const index = returned.findLastIndex((each) => each.recipeId === recipeId);
    return index < 0 ? undefined : returned.splice(index, 1)[0]?.folder;
  }
}
