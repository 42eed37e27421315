import { withoutReferencesTo } from '@/domain/step-ids';
import { blankStep, completingStep, type Step, type Workflow, type WorkflowDraft } from '@/domain/workflow';
import { isSame, mergeWorkflows, type Side } from '@/domain/workflow-merge';

/** Unsaved work on one workflow. */
export interface Edit {
  /** What it began from. The revision is null for a workflow that was never stored. */
  base: { content: WorkflowDraft; revision: number | null };
  draft: WorkflowDraft;
  /** For each deleted step, the draft's step that its tasks go to. */
  relocations: Record<string, string>;
}

export type TaskCounts = Partial<Record<string, number>>;

export function beginEdit(source: WorkflowDraft | Workflow): Edit {
  const { name, description, prompt, profile, kept, steps } = source;
  const content = { name, description, prompt, profile, kept, steps };
  return {
    base: { content, revision: 'revision' in source ? source.revision : null },
    draft: content,
    relocations: {},
  };
}

export const isDirty = ({ base, draft }: Edit) => !isSame(base.content, draft);

/** The edit as if it had begun from a later save, and what clashes with that save. */
export function rebase(edit: Edit, latest: Workflow, winner: Side = 'mine') {
  const { base } = beginEdit(latest);
  const versions = { base: edit.base.content, mine: edit.draft, theirs: base.content };
  const { merged, clashes } = mergeWorkflows(versions, winner);
  const has = (stepId: string) => merged.steps.some(({ id }) => id === stepId);
  const relocations = Object.entries(edit.relocations).filter(([from, to]) => !has(from) && has(to));
  const rebased: Edit = { base, draft: merged, relocations: Object.fromEntries(relocations) };
  return { rebased, clashes };
}

export const changeWorkflow = (edit: Edit, fields: Partial<WorkflowDraft>): Edit => ({
  ...edit,
  draft: { ...edit.draft, ...fields },
});

export function changeStep(edit: Edit, stepId: string, fields: Partial<Step>) {
  const setsStart = 'isStart' in fields;
  const steps = edit.draft.steps.map((step) => {
    if (step.id === stepId) return { ...step, ...fields };
    return setsStart ? { ...step, isStart: false } : step;
  });
  return changeWorkflow(edit, { steps });
}

export const newStep = (id: string, name: string): Step => ({ ...blankStep, id, name, allowManualMove: true });

/** It goes last, but ahead of a completing step, which would otherwise stop completing tasks. */
export function addStep(edit: Edit, step: Step) {
  const { steps } = edit.draft;
  const index = completingStep(edit.draft) ? steps.length - 1 : steps.length;
  return changeWorkflow(edit, { steps: steps.toSpliced(index, 0, step) });
}

export const endsCompletion = ({ base, draft }: Edit) =>
  Boolean(completingStep(base.content) && !completingStep(draft));

export const reordered = <Item>(items: Item[], from: number, to: number) =>
  items.toSpliced(from, 1).toSpliced(to, 0, ...items.slice(from, from + 1));

export const moveStep = (edit: Edit, from: number, to: number) =>
  changeWorkflow(edit, { steps: reordered(edit.draft.steps, from, to) });

/** Its tasks, and those that were bound for it, go to `toStepId`. Without one, saving asks about any that there are. */
export function deleteStep(edit: Edit, stepId: string, toStepId?: string): Edit {
  const steps = edit.draft.steps.filter(({ id }) => id !== stepId).map((step) => withoutReferencesTo(stepId, step));
  const relocations = Object.entries({ ...edit.relocations, [stepId]: stepId }).flatMap(([from, to]) => {
    const target = to === stepId ? toStepId : to;
    return target ? [[from, target]] : [];
  });
  return { ...changeWorkflow(edit, { steps }), relocations: Object.fromEntries(relocations) };
}

/** The tasks that a step would hold after a save. */
export const tasksBoundFor = ({ relocations }: Edit, stepId: string, counts: TaskCounts) =>
  [stepId, ...Object.keys(relocations).filter((from) => relocations[from] === stepId)].reduce(
    (sum, id) => sum + (counts[id] ?? 0),
    0,
  );

/** A stored step that a save would drop while its tasks have nowhere to go. */
export const strandedStep = ({ draft, relocations }: Edit, stored: WorkflowDraft, counts: TaskCounts) =>
  stored.steps.find(({ id }) => counts[id] && !relocations[id] && !draft.steps.some((step) => step.id === id));
