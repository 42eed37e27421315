import { groupBy } from '@/domain/group-by';
import type { Db } from '../db/database';
import { readLines, sumLines } from './usage-lines';

/** Returns a look-up by task. */
export async function readUsages(db: Db, taskIds: string[]) {
  const byTask = groupBy(await readLines(db, { taskIds }), ({ taskId }) => taskId);
  return (taskId: string) => sumLines(byTask.get(taskId) ?? []);
}
