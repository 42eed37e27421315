import { hasHiddenTests } from '@/domain/check';
import { type EvidenceBody, ofKind } from '@/domain/evidence';
import { addCheckFinding, addEvidence, listEvidence, observed } from '../../evidence/evidence';
import type { Tx } from '../../live/event-log';
import type { TaskRow } from '../../tasks/task-row';
import type { CheckOutcome } from './check-runs';
import type { OwnedCheck, Run } from './clean-runs';
import { withCountsOnly } from './hidden-results';

/** What evidence may hold of a run. */
export function factsOf(check: OwnedCheck, { run }: Run) {
  const { id: checkId, name } = check;
  if (!hasHiddenTests(check) || run.cause === 'set_up') return { checkId, name, ...run };
  return { checkId, name, ...withCountsOnly(run), hasHiddenOutput: true } as const;
}

/** Adds nothing if the task's evidence says the same already. */
export async function recordBaseline(tx: Tx, task: TaskRow, check: OwnedCheck, commit: string, baseline: Run) {
  const facts = factsOf(check, baseline);
  const last = ofKind(await listEvidence(tx.db, task.id), 'baseline').findLast(({ checkId }) => checkId === check.id);
  if (last?.commit === commit && last.status === facts.status && last.detail === facts.detail) return;
  await addEvidence(
    tx,
    task,
    observed,
    { kind: 'baseline', commit, ...facts },
    { tree: null, output: baseline.output },
  );
}

/** Stores a result with its baseline and its findings, so that no reader sees the pass without them. */
export async function recordResult(
  tx: Tx,
  task: TaskRow,
  check: OwnedCheck,
  { own, ranIn, examination }: CheckOutcome,
  { tree, base, sandboxed, heldStill }: { tree: string; base: string; sandboxed: boolean; heldStill: boolean },
) {
  const body: EvidenceBody = { kind: 'check', ...factsOf(check, own), ranIn, sandboxed, setUpId: own.setUpId };
  const options = { tree, output: own.output };
  if (!heldStill) return addEvidence(tx, task, observed, { ...body, changedDuring: true }, options);
  if (!examination) return addEvidence(tx, task, observed, body, options);

  const { baseline, comparison, findings, movedTestFiles } = examination;
  await recordBaseline(tx, task, check, base, baseline);
  const findingIds: string[] = [];
  for (const finding of findings) findingIds.push(await addCheckFinding(tx, task, finding));
  return addEvidence(tx, task, observed, { ...body, comparison, findingIds, movedTestFiles }, options);
}
