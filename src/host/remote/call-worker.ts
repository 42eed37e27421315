import { limits } from '@/domain/limits';
import { RunnerUnavailable } from '@/domain/runner-failure';
import type { WorkspaceRef } from '../host';
import { workspaceForRunner } from './for-runner';
import type { RunnerPool } from './runner-pool';

export async function callWorkerOn(runners: RunnerPool, workspace: WorkspaceRef, operation: string, args: unknown[]) {
  const connection = await runners.connectionTo(workspace);
  const { result } = connection.start('worker', { workspace: workspaceForRunner(workspace), operation, args });
  if (workspace.placement?.kind !== 'container') return result;

  // A planted filter or pipe could hold git, and so the workspace, for ever. A sandbox's worker has the same limit.
  const minutes = limits.sandboxedGitMinutes;
  const giveUp = () => connection.close(new RunnerUnavailable('container_failed', `git took over ${minutes} minutes.`));
  const deadline = setTimeout(giveUp, minutes * 60_000);
  return result.finally(() => clearTimeout(deadline));
}
