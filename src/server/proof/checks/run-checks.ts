import type { WorkspaceRef } from '@/host/host';
import type { Checkout } from '../../workspaces/workspace-row';
import { type CheckDeps, type RunnableCheck, runCheck } from './run-check';

/** The files that checks run on: a task's own, or a scratch copy. */
export interface CheckTarget {
  workspace: WorkspaceRef;
  checkouts: Checkout[];
  /** Where a check that belongs to no repository runs. */
  startFolder: string;
}

interface Listeners<Check> {
  signal: AbortSignal;
  /** Runs one check once its turn has come. Without it, the caller holds a job slot for them all. */
  inSlot?<Result>(check: Check, run: () => Promise<Result>): Promise<Result>;
  onStart?(check: Check): Promise<unknown>;
  /** Gets the end of the check's output so far, and null once it has ended. */
  onOutput?(check: Check, output: string | null): void;
}

/**
 * Runs checks one after another, and yields each result. A repository's check runs at the top of that checkout, with its
 * variables. It fails only if `signal` is aborted.
 */
export async function* runChecks<Check extends RunnableCheck & { repositoryId?: string | null }>(
  deps: CheckDeps,
  checks: Check[],
  { workspace, checkouts, startFolder }: CheckTarget,
  { signal, inSlot, onStart, onOutput }: Listeners<Check>,
) {
  async function run(check: Check) {
    await onStart?.(check);
    const own = checkouts.find(({ repositoryId }) => repositoryId === check.repositoryId);
    return runCheck(deps, check, {
      folder: { workspace, path: own?.path ?? startFolder },
      variables: (own ? [own] : checkouts).flatMap(({ variables }) => variables),
      signal,
      onOutput: (output) => onOutput?.(check, output),
    }).finally(() => onOutput?.(check, null));
  }
  for (const check of checks) {
    const result = await (inSlot ? inSlot(check, () => run(check)) : run(check));
    yield { check, ...result };
  }
}
