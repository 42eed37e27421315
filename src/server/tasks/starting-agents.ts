import type { Tx } from '../live/event-log';

/** A step's entry actions run late in a change. Until then, a task whose agent is about to start looks at rest. */
const byChange = new WeakMap<Tx, string[]>();

export const tasksStartingAgents = (tx: Tx) => byChange.get(tx) ?? [];

export function noteStartingAgent(tx: Tx, taskId: string) {
  byChange.set(tx, [...tasksStartingAgents(tx), taskId]);
}
