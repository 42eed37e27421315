import { blankStep, type Step, type Workflow, type WorkflowDraft } from '@/domain/workflow';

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

/** Ignores the order of keys, which the database does not keep. */
function isSame(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b) return false;
  const [left, right] = [new Map(Object.entries(a)), new Map(Object.entries(b))];
  return [...new Set([...left.keys(), ...right.keys()])].every((key) => isSame(left.get(key), right.get(key)));
}

export const isDirty = ({ base, draft }: Edit) => !isSame(base.content, draft);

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

export const addStep = (edit: Edit, step: Step) => changeWorkflow(edit, { steps: [...edit.draft.steps, step] });

export const reordered = <Item>(items: Item[], from: number, to: number) =>
  items.toSpliced(from, 1).toSpliced(to, 0, ...items.slice(from, from + 1));

export const moveStep = (edit: Edit, from: number, to: number) =>
  changeWorkflow(edit, { steps: reordered(edit.draft.steps, from, to) });

function withoutReferencesTo(stepId: string, step: Step): Step {
  const events = Object.entries(step.events).map(([trigger, actions]) => [
    trigger,
    actions.filter((action) => action.type !== 'move_to_step' || action.stepId !== stepId),
  ]);
  const pullFromStepId = step.pullFromStepId === stepId ? null : step.pullFromStepId;
  return { ...step, pullFromStepId, events: Object.fromEntries(events) };
}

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
