import type { FailureCause } from '@/domain/workspace';
import type { CheckoutStart, Progress } from '@/host/host';
import { lastingNotes, notesOf, withNotesOf } from './notes';
import { type StartingDeps, startingPoint } from './starting-commit';
import { type Checkout, updateCheckout, type WorkspaceRow } from './workspace-row';

/** Has the host make one checkout and set it up, and stores the results. Each step can be repeated after a crash. */
export class CheckoutBuilder {
  constructor(private readonly deps: StartingDeps) {}

  /** For the first time, or again from its saved state. Returns why it cannot be made, or null once it is. */
  async make(
    workspace: WorkspaceRow,
    checkout: Checkout,
    progress: Progress,
    mayStartOver: boolean,
  ): Promise<FailureCause | null> {
    const { db, host } = this.deps;
    if (!(await host.repositories.exists(checkout.repository))) return 'repository_missing';
    if (checkout.baseCommit && !(await this.hasSavedObjects(checkout))) {
      if (!mayStartOver) return 'snapshot_missing';
      if (!(await this.startOver(checkout, progress))) return 'base_missing';
    }
    const start = checkout.baseCommit
      ? { commit: checkout.baseCommit, notes: [] }
      : await startingPoint(this.deps, workspace, checkout, progress);
    if (!start) return 'base_missing';
    const baseCommit = start.commit;

    const made = await host.checkouts.make(checkout, await this.startOf(checkout, baseCommit), progress);
    await updateCheckout(db, checkout, {
      gitDir: made.gitDir,
      baseCommit,
      lastState: made.state,
      stowed: false,
      setup: made.needsSetup ? 'due' : 'done',
      notes: [
        ...(await lastingNotes(host, checkout)),
        ...start.notes,
        ...notesOf('not_brought_back', checkout, made.notBroughtBack),
        ...notesOf('unconverted', checkout, made.unconverted),
      ],
    });
    if (made.notBroughtBack.length > 0) await this.setCopiesAside(checkout);
    else await host.checkouts.dropSavedCopies(checkout);
    return null;
  }

  async mendLinks(checkout: Checkout, { log }: Progress) {
    await this.deps.host.checkouts.mendLinks(checkout, log);
    await updateCheckout(this.deps.db, checkout, { mayLinkToOriginals: false });
  }

  /** A step that fails does not fail the workspace: the agent, or a person in its terminal, may be able to mend it. */
  async setUp(checkout: Checkout, progress: Progress, whenStopped: () => Checkout['setup']) {
    const { db, host } = this.deps;
    // Freeing leaves submodules alone, and updating them would move them off the commits that the work put them on.
    const submodules = checkout.submodules && checkout.setup !== 'freed';
    // The hook may be what was stopped.
    const runsHookAgain = checkout.setup === 'stopped';
    const hasRun = await host.checkouts.setUp({ ...checkout, submodules }, progress, { runsHookAgain });
    const outcome = hasRun ? 'done' : 'failed';
    const setup = progress.setupSignal.aborted ? whenStopped() : outcome;
    const notes = setup === 'done' || setup === 'failed' ? withNotesOf('freed', checkout, []) : checkout.notes;
    await updateCheckout(db, checkout, { setup, notes });
  }

  /** Gives up a broken checkout, so that it is made again. A folder that stands in its place is moved aside, not deleted. */
  async giveUp(checkout: Checkout) {
    // Noted before it is moved, so that a crash cannot leave it unnamed.
    await this.deps.host.checkouts.moveAside(checkout, (folder) => this.noteMovedAside(checkout, folder));
    await updateCheckout(this.deps.db, checkout, { stowed: true });
  }

  private async startOf(checkout: Checkout, commit: string): Promise<CheckoutStart> {
    const { baseCommit, lastState, branch, repository } = checkout;
    if (!baseCommit) return { kind: 'branch', commit };
    if (lastState) return { kind: 'saved', state: lastState };
    const tree = await this.deps.host.repositories.treeOf(repository, commit);
    return { kind: 'saved', state: { head: commit, branch, tree } };
  }

  /** False in a repository that was cloned anew at the same path. */
  private hasSavedObjects({ repository, baseCommit, lastState }: Checkout) {
    const ids = [baseCommit, lastState?.head, lastState?.tree].filter((id) => typeof id === 'string');
    return this.deps.host.repositories.hasObjects(repository, ids);
  }

  private noteMovedAside(checkout: Checkout, folder: string) {
    const notes = [...checkout.notes, ...notesOf('moved_aside', checkout, [folder])];
    return updateCheckout(this.deps.db, checkout, { notes });
  }

  private async setCopiesAside(checkout: Checkout) {
    const aside = await this.deps.host.checkouts.moveSavedCopiesAside(checkout);
    if (aside) await this.noteMovedAside(checkout, aside);
  }

  /** Forgets a saved state that the repository no longer holds. Returns false if there is no commit to start from. */
  private async startOver(checkout: Checkout, { log }: Progress) {
    const { repository, branch, baseRef, name } = checkout;
    const { repositories, remotes } = this.deps.host;
    const head =
      (await repositories.commitOf(repository, `refs/heads/${branch}`)) ??
      (await remotes.baseTip(repository, baseRef))?.commit;
    if (!head) return false;
    log(`${name} no longer holds the last snapshot, so its checkout starts from ${head}.\n`);
    await this.setCopiesAside(checkout);
    await updateCheckout(this.deps.db, checkout, { baseCommit: head, forkCommit: null, lastState: null });
    return true;
  }
}
