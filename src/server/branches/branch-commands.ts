import type { Person } from '@/domain/access';
import type { RemoteChoiceInput, UpdateInput } from '@/domain/branch-input';
import type { UpdateResult } from '@/domain/branch-standing';
import { AppError } from '@/domain/error';
import { isOwnCheckout } from '@/domain/git-state';
import { phrase } from '@/domain/phrase';
import { commitOnce, earlierResult } from '../live/request-key';
import { readBranch } from '../workspaces/branch-row';
import { refuseOthersPullRequest } from '../workspaces/pull-request-code';
import { admit, type Checkout, checkoutOf, refuseWhileAgentWorks } from '../workspaces/workspace-row';
import { requestOf } from '../workspaces/workspace-service';
import type { MovingDeps } from './deps';
import { runUpdates } from './due-work';
import { isAgentAtWork } from './followed-branches';
import { settleRemoteBranch } from './remote-commits';
import { changeBranch } from './standing-row';

function refuseWithoutOwnBranch(checkouts: Checkout[]) {
  refuseOthersPullRequest(checkouts);
  const own = checkouts.find(isOwnCheckout);
  if (!own) return;
  throw new AppError(
    'precondition',
    phrase`This task works in your own checkout of ${own.name}, so it has no branch of its own to update. Use git there.`,
  );
}

/** The answer to an Update that comes while the agent resolves the conflicts of the last one, as a second tap does. */
async function listConflictsInHand({ db }: MovingDeps, checkouts: Checkout[]) {
  const results: UpdateResult[] = [];
  for (const checkout of checkouts) {
    const { conflict } = await readBranch(db, checkout);
    if (!conflict || !(await isAgentAtWork(db, checkout.workspaceId))) continue;
    const { theirs, paths } = conflict;
    results.push({ repository: checkout.name, outcome: 'conflicts', base: theirs.name, conflicts: paths, notes: [] });
  }
  return results;
}

/** By repository's name: why it could not be fetched. The update then goes by what was fetched before. */
async function fetchAll({ fetcher }: MovingDeps, { projectId, userId }: Person, checkouts: Checkout[]) {
  const fetches = checkouts.map(async ({ name, repositoryId }) => {
    const { problem } = await fetcher.fetch({ projectId, userId }, repositoryId);
    return [name, problem ? [`It could not be fetched, so the base may have moved on. ${problem}`] : []] as const;
  });
  return new Map(await Promise.all(fetches));
}

export async function update(deps: MovingDeps, person: Person, input: UpdateInput) {
  const { db, log, workspaces, standings } = deps;
  const keyed = { projectId: person.projectId, operation: 'branches.update', input };
  const earlier = await earlierResult<{ results: UpdateResult[] }>(db, keyed);
  if (earlier) return earlier;
  const request = requestOf(person, input);
  const admitted = await admit(db, request);
  refuseWithoutOwnBranch(admitted.checkouts);
  const inHand = await listConflictsInHand(deps, admitted.checkouts);
  if (inHand.length > 0) return { results: inHand };
  await refuseWhileAgentWorks(db, admitted.workspace.id);

  const fetchNotes = await fetchAll(deps, person, admitted.checkouts);
  const { results, errors } = await workspaces.exclusively(request, async (workspace) => {
    await refuseWhileAgentWorks(db, workspace.id);
    await log.commit(async (tx) => {
      for (const checkout of workspace.checkouts) {
        await changeBranch(tx, checkout, ({ update: unfinished, conflict }) => ({
          update: {
            stage: 'updating',
            how: input.how,
            taskId: input.taskId,
            person,
            hasMoved: unfinished?.hasMoved ?? false,
          },
          conflict: conflict && { ...conflict, isHandedOver: false, waits: null },
          failure: null,
        }));
      }
    });
    return runUpdates(deps, workspace, workspace.checkouts);
  });
  await standings.renew(admitted.workspace.id);

  const [error] = errors;
  const done = results.filter(({ outcome }) => outcome !== 'up_to_date').map(({ repository }) => repository);
  if (error && done.length > 0)
    throw new AppError(error.code, phrase`${error.phrase}\nAlready updated: ${done.join(', ')}.`);
  if (error) throw error;
  const noted = results.map((result) => ({
    ...result,
    notes: [...(fetchNotes.get(result.repository) ?? []), ...result.notes],
  }));
  return commitOnce(log, keyed, async () => ({ results: noted }));
}

export async function settleRemote(deps: MovingDeps, person: Person, input: RemoteChoiceInput) {
  const { db, log, workspaces, standings } = deps;
  const { projectId } = person;
  const { taskId } = input;
  const keyed = { projectId, operation: 'branches.settleRemote', input };
  if (await earlierResult(db, keyed)) return {};
  const request = requestOf(person, input);
  const hasChosen = await workspaces.exclusively(request, async ({ id, checkouts }) => {
    refuseWithoutOwnBranch(checkouts);
    await refuseWhileAgentWorks(db, id);
    const isDone = await settleRemoteBranch(deps, request, checkoutOf(checkouts, input.repositoryId), input);
    await standings.renew(id);
    return isDone;
  });
  return commitOnce(log, keyed, async (tx) => {
    if (!hasChosen) return {};
    tx.raise('person_acted', { person, taskId, action: input.keep === 'ours' ? 'pushed' : 'updated' });
    tx.raise('work_delivered', { projectId, taskId });
    return {};
  });
}
