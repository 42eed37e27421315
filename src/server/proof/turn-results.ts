import { asc, eq } from 'drizzle-orm';
import { earlierResult, resultDetails, type TurnResult } from '@/domain/turn-result';
import type { Db } from '../db/database';
import { checkedTurns } from '../db/schema/proof';
import { sessions } from '../db/schema/sessions';
import { assessTask } from '../evidence/evidence';
import { findTaskRow, readTask } from '../tasks/task-row';

const SHOWN_TURNS = 100;

/** The results of a chat's latest turns, oldest first. They are worked out from the evidence, and never stored. */
export async function readTurnResults(db: Db, projectId: string, taskId: string, sessionId: string) {
  const row = await findTaskRow(db, projectId, taskId);
  const turns = await db
    .select({
      sessionId: checkedTurns.sessionId,
      position: checkedTurns.position,
      tree: checkedTurns.tree,
      createdAt: checkedTurns.createdAt,
      latestTurnPosition: sessions.turnPosition,
    })
    .from(checkedTurns)
    .innerJoin(sessions, eq(sessions.id, checkedTurns.sessionId))
    .where(eq(checkedTurns.taskId, taskId))
    .orderBy(asc(checkedTurns.createdAt), asc(checkedTurns.position));
  const own = turns
    .map((turn, index) => ({
      ...turn,
      from: turn.createdAt.toISOString(),
      until: turns[index + 1]?.createdAt.toISOString(),
    }))
    .filter((turn) => turn.sessionId === sessionId)
    .slice(-SHOWN_TURNS);
  if (own.length === 0) return [];

  const { verdict, proof, execution } = await readTask(db, projectId, taskId);
  const assessed = await assessTask(db, row);
  const checks = assessed.checks.map(({ check }) => check);
  return own.flatMap((turn): TurnResult | [] => {
    const { position, tree, until, latestTurnPosition } = turn;
    // While a later turn runs, or is being checked, the task's verdict is about that one.
    const isOvertaken = execution === 'running' || (proof.checking === 'tree' && latestTurnPosition > position);
    if (until === undefined && tree === row.tree && !isOvertaken) {
      return { position, isCurrent: true, verdict, proof, ...resultDetails(assessed) };
    }
    return earlierResult(turn, checks, assessed.evidence) ?? [];
  });
}
