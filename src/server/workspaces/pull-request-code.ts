// The rules for a workspace that holds a pull request which someone else wrote. They are applied where every use of a
// checkout passes: in `listCheckouts`, in `admit`, and before a delivery.
import { AppError } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import type { repositories } from '../db/schema/workspaces';

type Origin = { fromPullRequest: 'branch' | 'fork' | null };
type Settings = Pick<typeof repositories.$inferSelect, 'copyPatterns' | 'variables' | 'checksIn'>;

/** A stranger's code gets no copied file and no secret, and its checks meet nothing that an earlier commit left. */
export const settingsForFork = ({ variables }: Settings): Settings => ({
  copyPatterns: [],
  variables: variables.filter(({ isSecret }) => !isSecret),
  checksIn: 'clean',
});

/** A checkout is given the pull request's commit only once that may run. Without one, it would be made from the base. */
export function refuseBeforeCommit({ fromPullRequest }: Origin, checkouts: { baseCommit: string | null }[]) {
  if (!fromPullRequest || checkouts.every(({ baseCommit }) => baseCommit !== null)) return;
  throw new AppError(
    'precondition',
    fromPullRequest === 'fork'
      ? phrase`This pull request comes from a fork. Nothing of it is checked out until a member has allowed its commit.`
      : phrase`The pull request’s commit has not been brought in yet.`,
  );
}

export function refuseOthersPullRequest(checkouts: Origin[]) {
  if (!checkouts.some(({ fromPullRequest }) => fromPullRequest)) return;
  throw new AppError(
    'precondition',
    phrase`This task only proves someone else’s pull request, so it commits, updates, pushes and merges nothing. Do that on the forge.`,
  );
}
