import { join, relative } from 'node:path';
import { subjectOf } from '@/domain/check';
import { messageOf } from '@/domain/error';
import { limits } from '@/domain/limits';
import type { Variable } from '@/domain/repository-variables';
import type { NodeTurn } from '@/domain/run';
import { git } from '@/host/git/git';
import { commitState } from '@/host/git/snapshot';
import { outageOf } from '../db/failure';
import { type RunnableCheck, runCheck } from '../proof/checks/run-check';
import type { ProofDeps } from '../proof/proof-run';
import { look } from '../proof/tree-state';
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
  const { source, workspace } = before.schedule;
  const subfolder = source ? relative(source.root, workspace) : '';
  const { projectId } = before.run;
  const runAll = async (folder: string, variables: Variable[] = []) => {
    const reports: string[] = [];
    for (const check of definition.checks.filter((spec): spec is RunnableCheck => spec.kind !== 'external')) {
      const { run, output } = await runCheck(deps, check, {
        projectId,
        cwd: join(folder, subfolder),
        variables,
        signal,
      });
      if (run.status !== 'passed')
        reports.push(`${subjectOf(check)}\n${run.detail}\n${output.slice(-OUTPUT_CHARACTERS)}`.trim());
    }
    return { passed: reports.length === 0, report: reports.join('\n\n').slice(0, limits.noteCharacters) };
  };

  const onSnapshot = async (task: { id: string; projectId: string }): Promise<NodeTurn['checks']> => {
    if (!source) return deps.scratch.lendCopy(workspace, runAll);
    const [site] = (await look(deps.log.db, deps.root, task))?.sites ?? [];
    if (!site?.checkout) throw new Error('The run’s worktree cannot be read.');
    const commit = await commitState(site.path, {
      head: await git(site.path, 'rev-parse', 'HEAD'),
      branch: null,
      tree: site.tree,
    });
    return deps.scratch.lend([{ checkout: site.checkout, commit }], signal, ([copy], holder) =>
      runAll(copy?.path ?? holder, copy?.variables),
    );
  };
  const checks = await onSnapshot(before.workTask).catch((error) => {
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
