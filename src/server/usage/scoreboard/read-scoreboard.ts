import { eq } from 'drizzle-orm';
import { type Actor, requireRole } from '@/domain/access';
import { doneResults } from '@/domain/done-results';
import { groupBy } from '@/domain/group-by';
import type { Scoreboard } from '@/domain/scoreboard';
import type { Period } from '@/domain/usage-input';
import { type Db, readTogether } from '../../db/database';
import { checkedTurns } from '../../db/schema/proof';
import { dayOf } from '../day';
import { readTaskRepositories } from '../task-repositories';
import { readLines } from '../usage-lines';
import { readSessionAgents } from './session-agents';
import { type ScoredDone, tally } from './tally';
import { readTaskRecords } from './task-records';

/** Tasks are read in batches: the embedded database has one connection, and a chat's commit must not wait long for it. */
const BATCH = 250;

export async function readScoreboard(db: Db, actor: Actor, period: Period): Promise<Scoreboard> {
  requireRole(actor, 'viewer');
  const taskIds = await findCheckedTasks(db, actor.projectId, period);
  const repositoryOf = await readTaskRepositories(db, actor.projectId);
  const dones: ScoredDone[] = [];
  for (let start = 0; start < taskIds.length; start += BATCH) {
    const batch = await readTogether(db, (snapshot) => readDones(snapshot, taskIds.slice(start, start + BATCH)));
    for (const { taskId, ...done } of batch) dones.push({ ...done, repository: repositoryOf(taskId) });
  }
  return tally(dones);
}

/** A task counts, with all its turns and all its cost, if one of its turns was checked in the period. */
async function findCheckedTasks(db: Db, projectId: string, { from = '', to = '9999' }: Period) {
  const { taskId, createdAt } = checkedTurns;
  const turns = await db.select({ taskId, createdAt }).from(checkedTurns).where(eq(checkedTurns.projectId, projectId));
  const inPeriod = turns.filter((turn) => {
    const day = dayOf(turn.createdAt.getTime());
    return day >= from && day <= to;
  });
  return [...new Set(inPeriod.map((turn) => turn.taskId))];
}

async function readDones(db: Db, taskIds: string[]) {
  const judged = [...(await readTaskRecords(db, taskIds))].map(([taskId, record]) => ({
    taskId,
    isVerified: record.task.outcome === 'verified',
    dones: doneResults(record),
  }));
  const agents = await readSessionAgents(
    db,
    judged.flatMap(({ dones }) => dones.map(({ sessionId }) => sessionId)),
  );
  const verifiedIds = judged.filter(({ isVerified }) => isVerified).map(({ taskId }) => taskId);
  const lines = groupBy(await readLines(db, { taskIds: verifiedIds }), ({ taskId }) => taskId);

  return judged.flatMap(({ taskId, isVerified, dones }) =>
    dones.flatMap(({ sessionId, result }, index) => {
      const by = agents.get(sessionId);
      if (!by || result === 'undecided') return [];
      // If the last "done" was contradicted, someone else put the files right.
      const earnsTask = isVerified && index === dones.length - 1 && result !== 'contradicted';
      const verifiedTaskLines = earnsTask ? (lines.get(taskId) ?? []) : null;
      return { taskId, by, result, isFirstTry: index === 0, verifiedTaskLines };
    }),
  );
}
