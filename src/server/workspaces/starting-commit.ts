import { once } from 'node:events';
import type { WorkspaceNote } from '@/domain/workspace';
import type { Host, Progress } from '@/host/host';
import type { Db } from '../db/database';
import type { Fetcher } from './fetcher';
import { notesOf } from './notes';
import { findRaceBase, pinRaceBase } from './race-base';
import { type Checkout, isMade, listCheckouts, type WorkspaceRow } from './workspace-row';

export interface StartingDeps {
  db: Db;
  host: Host;
  fetcher: Fetcher;
}

interface StartingPoint {
  commit: string;
  notes: WorkspaceNote[];
}

/** Null if the base is gone. All the entrants of a race start where the first did. */
export async function startingPoint(
  deps: StartingDeps,
  workspace: WorkspaceRow,
  checkout: Checkout,
  progress: Progress,
): Promise<StartingPoint | null> {
  const race = await findRaceBase(deps.db, checkout);
  if (race?.commit) return { commit: race.commit, notes: [] };
  const start = await ownStartingPoint(deps, workspace, checkout, progress);
  if (!race || !start) return start;
  return { ...start, commit: await pinRaceBase(deps.db, race.raceId, checkout, start.commit) };
}

/** The work of the tasks before this one, merged or not; or else the fetched base. */
async function ownStartingPoint(
  deps: StartingDeps,
  workspace: WorkspaceRow,
  checkout: Checkout,
  progress: Progress,
): Promise<StartingPoint | null> {
  const earlier = await earlierWork(deps, workspace, checkout, progress.log);
  const base = earlier ? null : await deps.host.remotes.baseTip(checkout.repository, checkout.baseRef);
  if (base?.upstream) return fetchedBase(deps, checkout, base.upstream, progress);

  if (checkout.remoteUrl) deps.fetcher.fetchIfDue({ id: checkout.repositoryId, lastFetch: checkout.lastFetch });
  const commit = earlier ?? base?.commit;
  return commit ? { commit, notes: [] } : null;
}

async function fetchedBase(
  { host, fetcher }: StartingDeps,
  checkout: Checkout,
  upstream: { remote: string; name: string },
  { signal, log }: Progress,
): Promise<StartingPoint | null> {
  const { projectId, repositoryId, repository, baseRef } = checkout;
  signal.throwIfAborted();
  const fetching = fetcher.fetchBriefly({ projectId, userId: null }, repositoryId, upstream.remote);
  const problem = await Promise.race([fetching, once(signal, 'abort')]);
  signal.throwIfAborted();
  if (problem) log(`${upstream.name} was not fetched. ${problem}\n`);

  const base = await host.remotes.baseTip(repository, baseRef);
  if (!base) return null;
  const notes = [
    ...notesOf('base_not_fetched', checkout, problem ? [upstream.name] : []),
    ...notesOf('base_behind', checkout, base.hasDiverged ? [upstream.name] : []),
  ];
  return { commit: base.commit, notes };
}

async function earlierWork(
  { db, host }: StartingDeps,
  { startsFromIds }: WorkspaceRow,
  { repository, repositoryId }: Checkout,
  log: Progress['log'],
) {
  let start: string | null = null;
  for (const workspaceId of startsFromIds) {
    const earlier = (await listCheckouts(db, workspaceId)).find((other) => other.repositoryId === repositoryId);
    const work = earlier && (await workIn(host, earlier));
    if (!work) continue;
    const combined: { commit: string; conflictNote?: string } = start
      ? await host.repositories.combine(repository, start, work)
      : { commit: work };
    if (combined.conflictNote) log(`${combined.conflictNote}\n`);
    start = combined.commit;
  }
  return start;
}

async function workIn({ checkouts, repositories }: Host, checkout: Checkout) {
  const { repository, lastState } = checkout;
  const isThere = isMade(checkout) && !(await checkouts.inspect(checkout));
  const state = isThere ? await checkouts.readState(checkout) : lastState;
  if (!state) return null;
  const isCommitted = state.tree === (await repositories.treeOf(repository, state.head));
  return isCommitted ? state.head : repositories.commitState(repository, state, 'Uncommitted work of the task before');
}
