import { posix } from 'node:path';
import { AppError } from '@/domain/error';
import { limits } from '@/domain/limits';
import { phrase } from '@/domain/phrase';
import { refuseOversized } from '@/domain/workflow-file';
import { decodeWorkflowFile } from '@/domain/workflow-file-text';
import type { WorkflowSource } from '@/domain/workflow-sync';
import type { Repositories } from '@/host/host';

const WORKFLOW_FILE = /\.(?:ya?ml|json)$/i;

/** The workflow files in the folder, all at one commit. The working tree plays no part. */
export async function listBranchFiles(repositories: Repositories, { repository, branch, folder }: WorkflowSource) {
  await repositories.locate(repository);
  const commit = await repositories.commitOf(repository, await repositories.resolveBase(repository, branch));
  const committed = commit && (await repositories.listCommitted(repository, commit, folder === '.' ? '' : folder));
  if (!committed) {
    throw new AppError('precondition', phrase`${branch} has no folder ${folder}. Commit a workflow file there.`);
  }

  const files = committed
    .filter(({ name }) => WORKFLOW_FILE.test(name))
    .map(({ name, blob, size, isLink }) => ({
      path: posix.join(folder, name),
      async read() {
        if (isLink) throw new AppError('validation', phrase`It is a symbolic link. Commit the file itself.`);
        refuseOversized(size);
        return decodeWorkflowFile(await repositories.readBlob(repository, blob));
      },
    }));
  if (files.length > limits.workflowsPerProject) {
    throw new AppError(
      'precondition',
      phrase`${folder} has more files than the limit of ${limits.workflowsPerProject}.`,
    );
  }
  return { commit, files };
}

/** The folder's workflow files that are edited, added or deleted in the working tree, which a sync does not read. */
export async function listUncommittedFiles(repositories: Repositories, { repository, folder }: WorkflowSource) {
  return (await repositories.listUncommitted(repository, folder))
    .filter((path) => posix.dirname(path) === folder && WORKFLOW_FILE.test(path))
    .slice(0, limits.workflowsPerProject);
}
