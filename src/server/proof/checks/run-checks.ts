import type { WorkspaceRef } from '@/host/host';
import type { Checkout } from '../../workspaces/workspace-row';
import { type CheckContext, type CheckDeps, type RunnableCheck, runCheck } from './run-check';

/** The files that checks run on: a task's own, or a clean checkout. */
export interface CheckTarget {
  workspace: WorkspaceRef;
  checkouts: Checkout[];
  /** Where a check that belongs to no repository runs. */
  startFolder: string;
}

type PlacedCheck = RunnableCheck & { repositoryId?: string | null };

/** A repository's check runs at the top of that checkout, with its variables. */
export function contextOf(
  check: PlacedCheck,
  { workspace, checkouts, startFolder }: CheckTarget,
  listeners: Pick<CheckContext, 'signal' | 'onOutput'>,
): CheckContext {
  const own = checkouts.find(({ repositoryId }) => repositoryId === check.repositoryId);
  return {
    folder: { workspace, path: own?.path ?? startFolder },
    variables: (own ? [own] : checkouts).flatMap(({ variables }) => variables),
    ...listeners,
  };
}

/** Runs checks one after another in the same folders, and yields each result. It fails only if `signal` is aborted. */
export async function* runChecks<Check extends PlacedCheck>(
  deps: CheckDeps,
  checks: Check[],
  target: CheckTarget,
  signal: AbortSignal,
) {
  for (const check of checks) {
    yield { check, ...(await runCheck(deps, check, contextOf(check, target, { signal, onOutput() {} }))) };
  }
}
