import { posix } from 'node:path';
import { AppError } from '@/domain/error';
import { limits } from '@/domain/limits';
import { refuseOversized } from '@/domain/workflow-file';
import { decodeWorkflowFile } from '@/domain/workflow-file-text';
import type { WorkflowSource } from '@/domain/workflow-sync';
import { fields, git, gitFailure, runGit, tryGit } from '@/host/git/git';
import { repositoryRoot, resolveBase } from '@/host/git/repository';

const SYMBOLIC_LINK = '120000';
const TREE_ENTRY = /^(?<mode>\d+) blob (?<blob>\w+) +(?<size>\d+)\t(?<name>.*)$/s;
const WORKFLOW_FILE = /\.(?:ya?ml|json)$/i;

/** The workflow files in the folder, all at one commit. The working tree plays no part. */
export async function listBranchFiles({ repository, branch, folder }: WorkflowSource) {
  await repositoryRoot(repository);
  const ref = await resolveBase(repository, branch);
  const commit = await git(repository, 'rev-parse', '--verify', '--end-of-options', `${ref}^{commit}`);
  const listing = await tryGit(repository, ['ls-tree', '-z', '--long', `${commit}:${folder === '.' ? '' : folder}`]);
  if (listing.failed) {
    throw new AppError('precondition', `${branch} has no folder ${folder}. Commit a workflow file there.`);
  }

  const files = fields(listing.stdout).flatMap((entry) => {
    const { mode, blob, size, name } = TREE_ENTRY.exec(entry)?.groups ?? {};
    if (!blob || !name || !WORKFLOW_FILE.test(name)) return [];
    const read = async () => {
      if (mode === SYMBOLIC_LINK) throw new AppError('validation', 'It is a symbolic link. Commit the file itself.');
      refuseOversized(Number(size));
      return decodeWorkflowFile(await readBlob(repository, blob));
    };
    return { path: posix.join(folder, name), read };
  });
  if (files.length > limits.workflowsPerProject) {
    throw new AppError('precondition', `${folder} has more files than the limit of ${limits.workflowsPerProject}.`);
  }
  return { commit, files };
}

/** The folder's workflow files that are edited, added or deleted in the working tree, which a sync does not read. */
export async function listUncommittedFiles({ repository, folder }: WorkflowSource) {
  const options = ['--porcelain', '-z', '--no-renames', '--untracked-files=all'];
  // It fails, with no output, where there is no working tree.
  const { stdout } = await tryGit(repository, ['status', ...options, '--', `:(literal)${folder}`]);
  return fields(stdout)
    .map((entry) => entry.slice('XY '.length))
    .filter((path) => posix.dirname(path) === folder && WORKFLOW_FILE.test(path))
    .slice(0, limits.workflowsPerProject);
}

/** As bytes: `git` would decode them, and hide a wrong encoding. */
async function readBlob(repository: string, blob: string) {
  const { failed, stdout, stderr } = await runGit(repository, ['cat-file', 'blob', blob]);
  if (failed) throw gitFailure(stderr);
  return stdout;
}
