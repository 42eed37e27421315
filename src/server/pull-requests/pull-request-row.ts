import { isDeepStrictEqual } from 'node:util';
import { and, asc, eq } from 'drizzle-orm';
import { newId } from '@/common/id';
import { storableText } from '@/domain/storable';
import { type Db, only } from '../db/database';
import { type PullRequestRow, pullRequests } from '../db/schema/pull-requests';
import type { ForgePull } from '../forges/forge-client';
import type { EventLog, Tx } from '../live/event-log';
import { publishTask, type TaskRow, tryLockTask } from '../tasks/task-row';

export type PullRequestPlace = Pick<PullRequestRow, 'repositoryId' | 'forgeId' | 'path' | 'isOurs'>;

export const fieldsOf = (pull: ForgePull) => ({
  url: pull.url,
  title: storableText(pull.title),
  author: pull.author,
  state: pull.state,
  isDraft: pull.isDraft,
  isFork: pull.head.isFork,
  baseBranch: pull.base,
  headCommit: pull.head.commit,
  headRef: pull.head.ref,
  forgeUpdatedAt: pull.updatedAt,
});

/**
 * From this commit on, the pull request is followed for the task, and gets its status. The caller holds the task's lock.
 * One that is followed already is returned as it is, and may be another task's.
 */
export async function followPullRequest(tx: Tx, task: TaskRow, place: PullRequestPlace, pull: ForgePull) {
  const { repositoryId, path } = place;
  const { number } = pull;
  const [added] = await tx.db
    .insert(pullRequests)
    .values({
      id: newId('pull'),
      projectId: task.projectId,
      taskId: task.id,
      ...place,
      number,
      ...fieldsOf(pull),
      changedAt: tx.now,
      completion: pull.state === 'merged' ? 'due' : null,
    })
    .onConflictDoNothing()
    .returning();
  if (added) {
    publishTask(tx, task.id);
    tx.raise('pull_request_changed', { taskId: task.id, pullRequestId: added.id });
    return added;
  }
  const isSame = and(
    eq(pullRequests.repositoryId, repositoryId),
    eq(pullRequests.path, path),
    eq(pullRequests.number, number),
  );
  return only(await tx.db.select().from(pullRequests).where(isSame));
}

/** Oldest first. */
export const listPullRequests = (db: Db, taskId: string) =>
  db.select().from(pullRequests).where(eq(pullRequests.taskId, taskId)).orderBy(asc(pullRequests.ordinal));

/** The columns that a task's `delivery` is made from. */
const SHOWN: (keyof PullRequestRow)[] = [
  'url',
  'title',
  'state',
  'isDraft',
  'headCommit',
  'headTree',
  'review',
  'ci',
  'postedStatus',
  'mergeWhenReady',
  'problem',
];

/** Writes the fields, and tells whom they concern. The caller holds the task's lock. */
export async function updatePullRequest(tx: Tx, pull: PullRequestRow, fields: Partial<PullRequestRow>) {
  const changes = (name: keyof PullRequestRow) => name in fields && !isDeepStrictEqual(fields[name], pull[name]);
  const { taskId, id } = pull;
  if (SHOWN.some(changes)) publishTask(tx, taskId, { isChange: changes('state') });
  if (changes('headCommit') || changes('state') || changes('baseBranch')) {
    tx.raise('pull_request_changed', { taskId, pullRequestId: id });
  }
  await tx.db.update(pullRequests).set(fields).where(eq(pullRequests.id, id));
}

/** The same, as a change of its own. It keeps `pull` in step. */
export async function savePullRequest(log: EventLog, pull: PullRequestRow, fields: Partial<PullRequestRow>) {
  await log.commit(async (tx) => {
    // A new commit or state can move the task.
    if (await tryLockTask(tx, pull.taskId, { mayMove: 'state' in fields })) await updatePullRequest(tx, pull, fields);
  });
  Object.assign(pull, fields);
}
