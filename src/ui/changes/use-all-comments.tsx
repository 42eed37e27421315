import type { FileProps } from './changed-file';
import { fileKey, useFileThreads } from './file-threads';
import { type LineComments, useLineComments } from './use-line-comments';

/** The team's own comments, together with the threads of the pull request. */
export function useAllComments(props: FileProps): LineComments {
  const own = useLineComments(props);
  const threads = useFileThreads((byFile) => byFile[fileKey(props.repository.id, props.file.path)]);
  if (!threads) return own;
  return {
    ...own,
    opensFile: true,
    count: (
      <>
        {threads.count}
        {own.count}
      </>
    ),
    beneath(rows) {
      const [fromForge, fromTeam] = [threads.beneath(rows), own.beneath(rows)];
      if (!fromForge && !fromTeam) return null;
      return (
        <>
          {fromForge}
          {fromTeam}
        </>
      );
    },
  };
}
