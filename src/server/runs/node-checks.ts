import { join, relative } from 'node:path';
import { subjectOf } from '@/domain/check';
import { messageOf } from '@/domain/error';
import { limits } from '@/domain/limits';
import type { NodeTurn } from '@/domain/run';
import type { WorkspaceRef } from '@/host/host';
import { outageOf } from '../db/failure';
import type { RunnableCheck } from '../proof/checks/run-check';
import { runChecks } from '../proof/checks/run-checks';
import { CleanRuns } from '../proof/four-runs/clean-runs';
import type { ProofDeps } from '../proof/proof-run';
import { readTree } from '../proof/tree-state';
import { type Checkout, findWorkspace, workspaceRefOf } from '../workspaces/workspace-row';
import { advanceRun } from './advance-run';
import type { RunSettings } from './coordination';
import { findNode, lockRun, updateNode, withLatestTurn } from './run-row';

const OUTPUT_CHARACTERS = 4000;

/** Runs a node's checks on a copy of the files as its turn left them, which its siblings cannot disturb. */
export async function checkNode(
  deps: ProofDeps & RunSettings,
  { runId, nodeId }: { runId: string; nodeId: string },
  signal: AbortSignal,
) {
  const before = await deps.log.commit((tx) => lockRun(tx, runId));
  if (!before?.workTask) return;
  const { definition } = findNode(before, nodeId);
  const { source, workspace: folder } = before.schedule;
  const subfolder = source ? relative(source.root, folder) : '';
  const runnable = definition.checks.filter((spec): spec is RunnableCheck => spec.kind !== 'external');
  const runAll = async (workspace: WorkspaceRef, checkouts: Checkout[] = []) => {
    const startFolder = join(checkouts[0]?.path ?? workspace.folder, subfolder);
    const reports: string[] = [];
    const target = { workspace, checkouts, startFolder };
    for await (const { check, run, output } of runChecks(deps, runnable, target, signal)) {
      if (run.status === 'passed') continue;
      reports.push(`${subjectOf(check)}\n${run.detail}\n${output.slice(-OUTPUT_CHARACTERS)}`.trim());
    }
    return { passed: reports.length === 0, report: reports.join('\n\n').slice(0, limits.noteCharacters) };
  };

  const onSnapshot = async (task: { id: string; projectId: string }): Promise<NodeTurn['checks']> => {
    const { db, host, root } = deps;
    if (!source) {
      const { workspace } = await findWorkspace(db, { projectId: task.projectId, taskId: task.id });
      return host.checkouts.scratchCopy(workspaceRefOf(root, workspace, []), runAll);
    }
    const [{ checkout, head, tree } = {}] = (await readTree(deps, task))?.parts ?? [];
    if (!checkout || !head || !tree) throw new Error('The run’s worktree cannot be read.');
    const lent = await new CleanRuns(deps, [checkout], signal).lend([{ head, tree }], (target) =>
      runAll(target.workspace, target.checkouts),
    );
    if ('run' in lent) throw new Error(`${lent.run.detail}\n${lent.output.slice(-OUTPUT_CHARACTERS)}`);
    return lent;
  };
  const { workTask } = before;
  const job = { taskId: workTask.id, purpose: 'check', signal } as const;
  const checks = await deps.slots
    .runJob(job, () => onSnapshot(workTask))
    .catch((error) => {
      if (outageOf(error)) throw error;
      return { passed: false, report: `The checks could not run. ${messageOf(error)}` };
    });
  if (signal.aborted) return;

  await deps.log.commit(async (tx) => {
    const locked = await lockRun(tx, runId);
    const node = locked && findNode(locked, nodeId);
    if (!locked || node?.status !== 'running') return;
    await updateNode(locked, node, { status: 'awaiting_review', turns: withLatestTurn(node, { checks }) });
    await advanceRun(locked, deps);
  });
}
