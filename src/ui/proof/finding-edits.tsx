import type { Task } from '@/domain/task';
import { ChangedFileRow } from '../changes/changed-file';
import { useChanges } from '../changes/use-changes';
import { useWorkspaceAccess } from '../workspace/use-workspace-access';

interface FindingEditsProps {
  task: Task;
  /** With several repositories, each begins with its repository's name. */
  paths: string[];
  startsOpen: boolean;
}

/** The diffs of the files that a finding is about. Someone who cannot open the workspace gets only their names. */
export default function FindingEdits({ task, paths, startsOpen }: FindingEditsProps) {
  const taskId = task.id;
  const { isReady } = useWorkspaceAccess(task);
  const groups = useChanges({ taskId, isReady }).data ?? [];
  const scope = { taskId, isReady, snapshotId: undefined, split: false, picksLines: false };
  const changed = groups.flatMap(({ repositoryId: id, name, from, files }) => {
    const prefix = task.repositories.length > 1 ? `${name}/` : '';
    return files.map((file) => ({
      repository: { id, name, from },
      file,
      names: [file.path, file.previousPath].map((path) => path && prefix + path),
    }));
  });
  return paths.map((path) => {
    const found = changed.find(({ names }) => names.includes(path));
    return found ? (
      <ChangedFileRow
        key={path}
        scope={scope}
        repository={found.repository}
        file={found.file}
        startsOpen={startsOpen}
        loadsAtOnce
      />
    ) : (
      <code key={path} className="wrap-anywhere text-muted text-xs">
        {path}
      </code>
    );
  });
}
