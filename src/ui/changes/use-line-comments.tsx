import type { ReactNode } from 'react';
import type { DiffRow, DiffSide } from '@/domain/diff';
import type { FileProps } from './changed-file';
import { useLineComments as useDraftComments } from './review';

/** All that the diff of one file knows about comments. */
export interface LineComments {
  /** What stands under one displayed row, or under the two rows of a side-by-side pair. */
  beneath(rows: DiffRow[]): ReactNode;
  /**
   * A person picked one line or a range, given from top to bottom. `side` is that of its last row. Side by side, a range
   * keeps to one side. Extending a range calls this again, with all its rows.
   */
  onPick?(rows: DiffRow[], side: DiffSide): void;
  /** Rows to tint. A second tap on a phone extends a range only while the first row is still marked. */
  isMarked?(row: DiffRow): boolean;
  /** What stands above the diff, such as threads whose row is not among those shown. A binary file shows none. */
  above?(shownRows: DiffRow[]): ReactNode;
  /** For the file's heading, which also shows while the file is collapsed. */
  count?: ReactNode;
  /** Opens the file, unless the person has closed it or marked it as viewed. */
  opensFile?: boolean;
}

/** Called once for each listed file, whether it is open or not. */
export function useLineComments({ scope, repository, file }: FileProps): LineComments {
  const { beneath, onPick } = useDraftComments(scope.taskId, repository.name, file.path);
  return {
    beneath,
    onPick(rows) {
      const last = rows.at(-1);
      if (last) onPick(last);
    },
  };
}
