import { referencesOf, withoutReferencesTo, withStepIds } from './step-ids';
import type { Step, WorkflowDraft } from './workflow';

export type Side = 'mine' | 'theirs';

/** Two edits of one workflow, and what both began from. */
export type Versions<Value> = Record<Side | 'base', Value>;

type WorkflowField = Exclude<keyof WorkflowDraft, 'steps'>;
type StepField = Exclude<keyof Step, 'id' | 'events'>;

/** Something that both sides changed, each in its own way. */
export type Clash =
  | { kind: 'workflow'; field: WorkflowField }
  | { kind: 'step'; stepId: string; field: StepField }
  | { kind: 'trigger'; stepId: string; trigger: string }
  /** One side deleted a step that the other changed, or began to point at. */
  | { kind: 'deletion'; stepId: string }
  | { kind: 'order' }
  | { kind: 'start' };

/** Takes note of a clash, and says which side wins it. */
type Settle = (clash: Clash) => Side;

/** Ignores the order of keys, which the database does not keep. */
export function isSame(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b) return false;
  const left = new Map(Object.entries(a));
  const right = new Map(Object.entries(b));
  return [...new Set([...left.keys(), ...right.keys()])].every((key) => isSame(left.get(key), right.get(key)));
}

/** A three-way merge. Every change that only one side made is kept. `winner` gets its way in each clash. */
export function mergeWorkflows(given: Versions<WorkflowDraft>, winner: Side) {
  const clashes: Clash[] = [];
  const settle: Settle = (clash) => {
    clashes.push(clash);
    return winner;
  };
  const fields = mergeFields(
    mapVersions(given, ({ name, description, prompt, profile, kept }) => ({
      name,
      description,
      prompt,
      profile,
      kept,
    })),
    (field) => settle({ kind: 'workflow', field }),
  );
  const steps = mergeSteps(withSharedAdditions(mapVersions(given, (version) => version.steps)), settle);
  const merged: WorkflowDraft = { ...fields, steps };
  return { merged, clashes };
}

function mapVersions<From, To>({ base, mine, theirs }: Versions<From>, map: (version: From) => To): Versions<To> {
  return { base: map(base), mine: map(mine), theirs: map(theirs) };
}

function mergeValue<Value>(versions: Versions<Value>, settle: () => Side) {
  const { base, mine, theirs } = versions;
  if (isSame(mine, base)) return theirs;
  if (isSame(theirs, base) || isSame(theirs, mine)) return mine;
  return versions[settle()];
}

function mergeFields<Fields extends object>(versions: Versions<Fields>, settle: (key: keyof Fields & string) => Side) {
  const maps = mapVersions(versions, (fields) => new Map<string, unknown>(Object.entries(fields)));
  const keys = new Set([...maps.mine.keys(), ...maps.theirs.keys()]);
  const entries = [...keys].flatMap((key) => {
    const values = mapVersions(maps, (map) => map.get(key));
    const value = mergeValue(values, () => settle(key as keyof Fields & string));
    return value === undefined ? [] : [[key, value]];
  });
  return Object.fromEntries(entries) as Fields;
}

const stepIn = (steps: Step[], stepId: string) => steps.find(({ id }) => id === stepId);

/**
 * Saving gives a new step another id. If the save's reply is lost, "mine" and "theirs" both have that step, under
 * different ids. This gives mine the saved id, so that the merge does not add the step twice.
 */
function withSharedAdditions(versions: Versions<Step[]>): Versions<Step[]> {
  const { base, mine, theirs } = versions;
  const unpaired = theirs.filter(({ id }) => !stepIn(base, id) && !stepIn(mine, id));
  const sameNamed = mine.flatMap((step) => {
    const index = stepIn(base, step.id) ? -1 : unpaired.findIndex(({ name }) => name === step.name.trim());
    return index < 0 ? [] : unpaired.splice(index, 1).map((saved) => ({ step, saved }));
  });
  const idsOf = (pairs: typeof sameNamed) => new Map(pairs.map(({ step, saved }) => [step.id, saved.id]));
  const identical = sameNamed.filter(({ step, saved }) =>
    isSame({ ...withStepIds(step, idsOf(sameNamed)), name: saved.name }, saved),
  );
  return { ...versions, mine: mine.map((step) => withStepIds(step, idsOf(identical))) };
}

function mergeSteps(versions: Versions<Step[]>, settle: Settle) {
  const surviving = new Map<string, Step>();
  for (const stepId of new Set([...versions.mine, ...versions.theirs].map(({ id }) => id))) {
    const step = mergeStep(versions, stepId, settle);
    if (step) surviving.set(stepId, step);
  }
  const deleted = versions.base.filter(({ id }) => !surviving.has(id));
  const isInBoth = (id: string) => stepIn(versions.mine, id) && stepIn(versions.theirs, id);
  const undeleted = versions.base.filter(({ id }) => surviving.has(id) && !isInBoth(id)).map(({ id }) => id);
  const steps = mergeOrder(versions, surviving, settle)
    .flatMap((stepId) => surviving.get(stepId) ?? [])
    .map((step) => withReferencesRestored(step, versions, undeleted))
    .map((step) => deleted.reduce((cleared, { id }) => withoutReferencesTo(id, cleared), step));
  return withOneStart(versions, steps, settle);
}

/** Deleting a step also took away the moves into it. If the step is kept after all, so are they. */
function withReferencesRestored(step: Step, versions: Versions<Step[]>, undeleted: string[]): Step {
  const base = stepIn(versions.base, step.id);
  if (!base || undeleted.length === 0) return step;
  const cleared = undeleted.reduce((result, id) => withoutReferencesTo(id, result), base);
  const onlyCleared = Object.entries(base.events).filter(([trigger]) =>
    isSame(step.events[trigger] ?? [], cleared.events[trigger]),
  );
  const lostMoves = onlyCleared.filter(([trigger, actions]) => !isSame(actions, cleared.events[trigger]));
  return {
    ...step,
    pullFromStepId: step.pullFromStepId === cleared.pullFromStepId ? base.pullFromStepId : step.pullFromStepId,
    events: { ...step.events, ...Object.fromEntries(lostMoves) },
  };
}

/** Undefined if the step is deleted. */
function mergeStep(versions: Versions<Step[]>, stepId: string, settle: Settle): Step | undefined {
  const found = mapVersions(versions, (steps) => stepIn(steps, stepId));
  const { base, mine, theirs } = found;
  if (!base) return theirs ?? mine;
  if (!mine || !theirs) {
    const keeper = mine ? 'mine' : 'theirs';
    const pointsAtIt = (step: Step | undefined) => step !== undefined && referencesOf(step).includes(stepId);
    const isNewlyUsed = versions[keeper].some(
      (step) => pointsAtIt(step) && !pointsAtIt(stepIn(versions.base, step.id)),
    );
    if (isSame(found[keeper], base) && !isNewlyUsed) return undefined;
    return found[settle({ kind: 'deletion', stepId })];
  }
  const all = { base, mine, theirs };
  const fields = mergeFields(
    mapVersions(all, ({ id: _id, events: _events, ...rest }) => rest),
    (field) => settle({ kind: 'step', stepId, field }),
  );
  const events = mergeFields(
    mapVersions(all, (step) => step.events),
    (trigger) => settle({ kind: 'trigger', stepId, trigger }),
  );
  return { ...fields, id: stepId, events };
}

/** The steps that all three versions have are ordered first. Each other one follows the step that it followed. */
function mergeOrder(versions: Versions<Step[]>, surviving: Map<string, Step>, settle: Settle) {
  const ids = mapVersions(versions, (steps) => steps.map(({ id }) => id).filter((id) => surviving.has(id)));
  const isShared = (id: string) => Object.values(ids).every((list) => list.includes(id));
  const shared = mapVersions(ids, (list) => list.filter(isShared));
  const order = mergeValue(shared, () => settle({ kind: 'order' }));
  for (const list of [ids.mine, ids.theirs]) {
    for (const [index, id] of list.entries()) {
      if (!order.includes(id)) order.splice(order.indexOf(list[index - 1] ?? '') + 1, 0, id);
    }
  }
  return order;
}

/** Each side can mark another step as the start without touching the same field. */
function withOneStart(versions: Versions<Step[]>, steps: Step[], settle: Settle) {
  const starts = mapVersions(versions, (list) => list.findLast(({ isStart }) => isStart)?.id ?? '');
  const isNewStart = (id: string) => id !== starts.base && stepIn(steps, id)?.isStart;
  if (starts.mine === starts.theirs || !isNewStart(starts.mine) || !isNewStart(starts.theirs)) return steps;
  const startId = starts[settle({ kind: 'start' })];
  return steps.map((step) => ({ ...step, isStart: step.id === startId }));
}
