import { isDeepStrictEqual } from 'node:util';
import { KeyedQueue } from '@/common/keyed-queue';
import { digest } from '@/common/secret';
import type { RemoteChange } from '@/domain/branch-standing';
import type { CheckoutState } from '@/domain/git-state';
import type { BranchTips, Host } from '@/host/host';
import type { Db } from '../db/database';
import type { BranchRow, RemoteCommit } from '../db/schema/branches';
import type { EventLog } from '../live/event-log';
import { isOnPushedBranch } from '../workspaces/branch-row';
import type { WorkspaceActivity } from '../workspaces/workspace-activity';
import { isMade } from '../workspaces/workspace-row';
import { type FollowedBranch, hasOpenPull, listBranchesOf } from './followed-branches';
import { changeBranch, stateId } from './standing-row';

type Pushes = Pick<BranchRow, 'pushed' | 'sending' | 'rebasedTo'>;

const nameOf = ({ remote, branch }: RemoteCommit) => `${remote}/${branch}`;
const pushesOf = ({ pushed, sending, rebasedTo }: BranchRow): Pushes => ({ pushed, sending, rebasedTo });
const remoteBranchesOf = ({ branch }: FollowedBranch) =>
  [branch.pushed, branch.sending].flatMap((push) => (push ? nameOf(push) : []));

/** A command, a run and a terminal take no snapshot. The proof that follows them shows that the last one is out of date. */
const isPastSnapshot = ({ checkout, treeAtProof }: FollowedBranch) =>
  treeAtProof !== null && treeAtProof !== checkout.lastState?.tree;

/** All that a comparison depends on. */
function inputsOf(followed: FollowedBranch, tips: BranchTips) {
  const { checkout, branch, treeAtProof, pull } = followed;
  const isDelivered = pull?.state === 'merged' && pull.headTree === checkout.lastState?.tree;
  return digest(
    JSON.stringify([
      stateId(checkout.lastState),
      isPastSnapshot(followed) && treeAtProof,
      [checkout.baseRef, checkout.baseCommit],
      !isDelivered && tips.bases[checkout.baseRef],
      remoteBranchesOf(followed).map((name) => [name, tips.remoteBranches[name]]),
      [branch.pushed?.commit, branch.sending?.commit, branch.rebasedTo, branch.ghUrl, pull?.state],
    ]),
  );
}

/** Compares checkouts with their bases and their remote branches. It wakes no agent, and restores no workspace. */
export class Standings {
  private readonly renewals = new KeyedQueue();

  constructor(private readonly deps: { db: Db; log: EventLog; host: Host; activity: WorkspaceActivity }) {}

  /** Of these, all in one repository, those in which something has moved since they were compared. One git command. */
  async findStale(repository: string, all: FollowedBranch[]) {
    const tips = await this.readTips(repository, all);
    return all.filter((followed) => inputsOf(followed, tips) !== followed.branch.comparison?.inputs);
  }

  /** Returns the workspace's branches as they then are. */
  renew(workspaceId: string) {
    return this.renewals.run(workspaceId, async () => {
      const before = await listBranchesOf(this.deps.db, workspaceId);
      let isAnyRenewed = false;
      for (const followed of before) isAnyRenewed = (await this.compare(followed)) || isAnyRenewed;
      return isAnyRenewed ? listBranchesOf(this.deps.db, workspaceId) : before;
    });
  }

  private readTips(repository: string, all: FollowedBranch[]) {
    const baseRefs = [...new Set(all.map(({ checkout }) => checkout.baseRef))];
    return this.deps.host.branches.readTips(repository, { baseRefs, remoteBranches: all.flatMap(remoteBranchesOf) });
  }

  private async readState(followed: FollowedBranch): Promise<CheckoutState> {
    const { checkout } = followed;
    const { checkouts, repositories, runners } = this.deps.host;
    const isWorthReading = isPastSnapshot(followed) && !runners.isAsleep(checkout.workspace);
    const isReadable = isWorthReading && isMade(checkout) && !(await checkouts.inspect(checkout));
    // It may be archived or deleted meanwhile.
    const state = (isReadable && (await checkouts.readState(checkout).catch(() => null))) || checkout.lastState;
    if (state) return state;
    const { repository, baseCommit, branch } = checkout;
    return { head: baseCommit, branch, tree: await repositories.treeOf(repository, baseCommit) };
  }

  /** Returns false if nothing had moved. */
  private async compare(followed: FollowedBranch) {
    const { log, host, activity } = this.deps;
    const { checkout, branch, pull } = followed;
    const tips = await this.readTips(checkout.repository, [followed]);
    const last = branch.comparison;
    if (inputsOf(followed, tips) === last?.inputs) return false;
    const state = await this.readState(followed);

    const withBase = await host.branches.compareWithBase(checkout, {
      state,
      copies: tips.bases[checkout.baseRef] ?? { local: null, fetched: null },
      prefersFetched: hasOpenPull(followed),
      delivered: [...new Set([branch.pushed?.commit ?? [], followed.mergedCommits].flat())],
      earlier: last?.stateId === stateId(state) ? last.withBase : null,
    });
    // Once the base is merged back into merged work, git no longer shows that merge, so the earlier answer is kept.
    if (!withBase.hasWork && last?.withBase.mergedIn) withBase.mergedIn ??= last.withBase.mergedIn;
    const { change, pushes } = await this.compareWithRemote(followed, state, tips);
    const isOver = pull?.state === 'merged' || (withBase.mergedIn !== null && pull?.state !== 'open');
    const comparison = {
      inputs: inputsOf({ ...followed, branch: { ...branch, ...pushes } }, tips),
      stateId: stateId(state),
      withBase,
      remoteChange: isOver ? null : change,
    };
    await log.commit((tx) =>
      // A push that began meanwhile makes this view of the remote an old one. Its end asks for another.
      changeBranch(tx, checkout, (now) =>
        isDeepStrictEqual(pushesOf(now), pushesOf(branch)) ? { comparison, ...pushes } : {},
      ),
    );
    // Changes is measured from the base too.
    const hasBaseMoved = last && last.withBase.base?.commit !== withBase.base?.commit;
    if (hasBaseMoved) activity.tell(checkout.workspaceId, { type: 'files_changed' });
    return true;
  }

  /** `pushes` are those that it has learnt of: one whose end was never heard, or commits that were taken in. */
  private async compareWithRemote(
    { checkout, branch }: FollowedBranch,
    state: CheckoutState,
    { remoteBranches }: BranchTips,
  ): Promise<{ change: RemoteChange | null; pushes: Partial<Pushes> }> {
    const { branches } = this.deps.host;
    const { repository } = checkout;
    const { sending } = branch;
    const sentTip = sending && remoteBranches[nameOf(sending)];
    const hasArrived = sending && sentTip && (await branches.contains(repository, sentTip, sending.commit));
    // The old tip contains the commit of a push that sets the branch back, so that alone does not show it arrived.
    const isNews = hasArrived && (sentTip === sending.commit || sentTip !== branch.pushed?.commit);
    const pushes: Partial<Pushes> = isNews ? { pushed: sending, sending: null, rebasedTo: null } : {};

    const { pushed, rebasedTo } = { ...branch, ...pushes };
    if (!pushed?.isFetched || !isOnPushedBranch(checkout, state, pushed)) return { change: null, pushes };
    const name = nameOf(pushed);
    const tip = remoteBranches[name];
    if (!tip) return { change: { kind: 'deleted', branch: name, commit: null }, pushes };

    const kind = await branches.compareWithRemote(repository, { state, tip, known: pushed.commit, rebasedTo });
    if (kind) return { change: { kind, branch: name, commit: tip }, pushes };
    if (tip === pushed.commit) return { change: null, pushes };
    return { change: null, pushes: { ...pushes, pushed: { ...pushed, commit: tip }, rebasedTo: null } };
  }
}
