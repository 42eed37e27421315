import type { Tx } from '../live/event-log';

/**
 * The tasks whose agents each transaction is about to start. Entry actions run late in a transaction, so until then the
 * database shows such a task as idle, and another step could pull it away.
 */
const byTransaction = new WeakMap<Tx, string[]>();

export const tasksStartingAgents = (tx: Tx) => byTransaction.get(tx) ?? [];

export function noteStartingAgent(tx: Tx, taskId: string) {
  byTransaction.set(tx, [...tasksStartingAgents(tx), taskId]);
}
