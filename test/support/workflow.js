import { randomUUID } from 'node:crypto';

export const on = (trigger, ...actions) => ({
  [trigger]: actions.map((action) => (typeof action === 'string' ? { type: action } : action)),
});
export const starts = on('on_enter', 'auto_start_agent');
export const movesOn = on('on_turn_complete', 'move_to_next');
export const works = { events: { ...starts, ...movesOn } };
export const completes = { completeTaskOnEnter: true };
export const moveTo = (stepId) => ({ type: 'move_to_step', stepId });
export const by = (agentName, settings) => ({ profile: { agentName, ...settings } });

/** A stored workflow from steps by name. Until it is stored, a step's name is its id too. */
export function addWorkflow(host, steps, fields) {
  return host.api.workflows.create.mutate({
    name: randomUUID(),
    steps: Object.entries(steps).map(([name, step]) => ({ id: name, name, ...step })),
    ...fields,
  });
}

/** Saves the workflow with the named steps, in that order, each with the given changes. */
export async function reshape(host, { id: workflowId }, steps, relocations = {}) {
  const { revision, steps: stored } = (await host.api.workflows.list.query()).find(({ id }) => id === workflowId);
  const idOf = (name) => stored.find((step) => step.name === name)?.id ?? name;
  return host.api.workflows.update.mutate({
    workflowId,
    revision,
    steps: Object.entries(steps).map(([name, changes]) => ({ id: idOf(name), name, ...changes })),
    relocations: Object.fromEntries(Object.entries(relocations).map((pair) => pair.map(idOf))),
  });
}
