import { and, eq } from 'drizzle-orm';
import { digest } from '@/common/secret';
import { AppError } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import type { Db } from '../db/database';
import { requests } from '../db/schema/live';
import type { EventLog, Tx } from './event-log';

export interface KeyedRequest {
  projectId: string;
  operation: string;
  input: { requestKey?: string; taskId?: string };
}

/** A key is scoped to its operation and task. */
const identify = ({ projectId, operation, input }: KeyedRequest, key: string) => ({
  projectId,
  scope: `${operation} ${input.taskId ?? ''}`.trim(),
  key,
  inputHash: digest(JSON.stringify(input)),
});

const matching = (row: ReturnType<typeof identify>) =>
  and(eq(requests.projectId, row.projectId), eq(requests.scope, row.scope), eq(requests.key, row.key));

/** The result stored for this request's key, if it has been carried out. */
export async function earlierResult<Result>(db: Db, request: KeyedRequest) {
  const key = request.input.requestKey;
  if (key === undefined) return undefined;
  const row = identify(request, key);
  const [earlier] = await db.select().from(requests).where(matching(row));
  if (earlier && earlier.inputHash !== row.inputHash) {
    throw new AppError(
      'conflict',
      phrase`The request key ${key} was already used with different input. Use a new key.`,
    );
  }
  return earlier?.result as Result | undefined;
}

/** Commits `work` at most once per request key. A retry gets the first result, even while the first is running. */
export function commitOnce<Result extends object>(
  log: EventLog,
  request: KeyedRequest,
  work: (tx: Tx) => Promise<Result>,
) {
  return log.commit(async (tx) => {
    const key = request.input.requestKey;
    if (key === undefined) return work(tx);
    const row = identify(request, key);
    const claimed = await tx.db
      .insert(requests)
      .values({ ...row, createdAt: tx.now })
      .onConflictDoNothing()
      .returning();
    const earlier = claimed.length === 0 && (await earlierResult<Result>(tx.db, request));
    if (earlier) return earlier;
    const result = await work(tx);
    await tx.db.update(requests).set({ result }).where(matching(row));
    return result;
  });
}
