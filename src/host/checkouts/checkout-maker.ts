import { existsSync } from 'node:fs';
import { mkdir, rename } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { KeyedQueue } from '@/common/keyed-queue';
import { hasOwnRepository, objectsOf } from '@/domain/git-state';
import type { HostContext } from '../context';
import { writeDespiteFilters } from '../git/filters';
import { WRITE_FILES } from '../git/worktree';
import type { CheckoutRef, CheckoutStart, NewCheckout, Progress } from '../host';
import { listCopiedFiles, readSeed } from '../private-repository/source';
import { planStart, publishStart, type StartPlan } from './plan-start';
import { listSetupSteps, runPostCheckoutHook, superviseGit } from './set-up';

/** An add that was killed leaves its path registered and locked. */
const OVER_LEFTOVERS = ['--force', '--force'];

/** Makes one checkout: a worktree of the repository, or a repository of its own. */
export class CheckoutMaker {
  /** By repository. git reads every worktree's files while it adds one, and fails on another's half-written ones. */
  private readonly additions = new KeyedQueue();

  constructor(private readonly context: HostContext) {}

  /** A runner is given the `plan`, which only the real repository can tell. */
  async make(checkout: CheckoutRef, start: CheckoutStart, progress: Progress, plan?: StartPlan): Promise<NewCheckout> {
    const { context } = this;
    const { workspace, repository, path } = checkout;
    const { unconfined } = context.workers;
    const worker = context.workers.in(workspace);
    // Searched while the files are written. A failure is met below, unless another comes first.
    const ignored = listCopiedFiles(context, checkout);
    ignored.catch(() => {});

    const { gitDir, position, state } = await (hasOwnRepository(workspace)
      ? this.addPrivateRepository(checkout, start, plan)
      : this.additions.run(repository, () => this.addWorktree(checkout, start)));
    let hasFilterFailed = await this.writeFiles(checkout, gitDir, progress);
    const hasHookRun = await runPostCheckoutHook(context, checkout, progress);

    const notBroughtBack: string[] = [];
    if (state && start.kind === 'saved') {
      const copies = context.layout.savedCopiesOf(checkout);
      const result = await worker.putStateBack({ path, gitDir }, state, start.state, copies);
      hasFilterFailed ||= result.hasFilterFailed;
      for (const { name, cause } of result.notBroughtBack) {
        progress.log(`${name} was not brought back. ${cause}\n`);
        notBroughtBack.push(name);
      }
      await unconfined.keepObjects(repository, workspace.id, objectsOf(state));
    }
    const unconverted = hasFilterFailed ? await worker.unconvertedFiles(path, state?.tree ?? position.head) : [];
    await this.copyIgnored(checkout, await ignored, progress);
    const needsSetup = !hasHookRun || (await listSetupSteps(context, checkout)).length > 0;
    return { gitDir, state, needsSetup, unconverted, notBroughtBack };
  }

  /** A repository of its own at a commit, which leaves no trace in the person's. It runs no hook, and copies nothing. */
  async makeOwnRepository(checkout: CheckoutRef, commit: string, progress: Progress) {
    const { gitDir } = await this.addPrivateRepository(checkout, { kind: 'detached', commit });
    await this.writeFiles(checkout, gitDir, progress);
  }

  /** Returns whether a filter failed on some file. */
  private async writeFiles(checkout: CheckoutRef, gitDir: string, progress: Progress) {
    const { workspace, path } = checkout;
    const worker = this.context.workers.in(workspace);
    // The worker is running already, and a supervised git would need a sandbox of its own.
    if (hasOwnRepository(workspace) && (await worker.writeUnfilteredFiles({ path, gitDir }))) return false;
    return writeDespiteFilters(
      (options) => superviseGit(this.context, checkout, [...options, ...WRITE_FILES], progress),
      () => worker.lenientFilterOptions(path),
    );
  }

  private async addWorktree(checkout: CheckoutRef, start: CheckoutStart) {
    const { unconfined } = this.context.workers;
    const worktree = { repository: checkout.repository, path: checkout.path };
    // Otherwise its own leftover would count as someone who has the branch checked out.
    if (start.kind === 'saved') await unconfined.removeWorktree(worktree);
    const { position, state } = await planStart(this.context, checkout, start);
    const target = position.branch ? ['-B', position.branch, position.head] : ['--detach', position.head];
    const force = start.kind === 'branch' ? OVER_LEFTOVERS : [];
    return { gitDir: await unconfined.addEmptyWorktree(worktree, [...force, ...target]), position, state };
  }

  private async addPrivateRepository(checkout: CheckoutRef, start: CheckoutStart, given?: StartPlan) {
    const { workers, sandboxes } = this.context;
    const { workspace, repository, path } = checkout;
    // The repository may have been cloned anew since the workspace's worker was given its objects.
    sandboxes.forgetRepository(repository);
    await workers.end(workspace.id);
    await this.adoptSavedCopies(checkout);

    const worker = workers.in(workspace);
    const { position, state } = given ?? (await planStart(this.context, checkout, start));
    const { head, branch } = position;
    const [seed] = await Promise.all([
      readSeed(this.context, checkout, head),
      !given && publishStart(this.context, checkout, position),
      // This also starts the worker, while git is asked outside.
      worker.removeFolder(path),
    ]);
    await mkdir(workspace.folder, { recursive: true });
    await worker.createPrivateRepository(path, seed, head, branch);
    return { gitDir: join(path, '.git'), position, state };
  }

  /** A workspace that was archived before its project had a sandbox comes back in one. */
  private async adoptSavedCopies({ workspace }: CheckoutRef) {
    const { layout } = this.context;
    const earlier = layout.savedCopies({ ...workspace, sandboxed: false });
    const current = layout.savedCopies(workspace);
    if (!existsSync(earlier) || existsSync(current)) return;
    await mkdir(dirname(current), { recursive: true });
    await rename(earlier, current);
  }

  private async copyIgnored(checkout: CheckoutRef, wanted: string[], progress: Progress) {
    if (wanted.length === 0) return;
    const ignoredHere = await this.context.workers.in(checkout.workspace).filterIgnored(checkout.path, wanted);
    const names = wanted.filter((name) => ignoredHere.includes(name));
    for (const name of wanted.filter((each) => !names.includes(each))) {
      progress.log(`${name} was not copied: the task’s branch does not ignore it.\n`);
    }
    await this.copyIn(checkout, names, progress);
  }

  /** Copies these files of the person's checkout. */
  async copyIn({ workspace, repository, path }: CheckoutRef, names: string[], { log }: Progress) {
    if (names.length === 0) return;
    const { workers, layout } = this.context;
    const worker = workers.in(workspace);
    if (!workspace.sandboxed) {
      for (const line of await worker.copyIgnored({ repository, to: path, isStaging: false }, names)) log(line);
      return;
    }

    // A sandbox cannot read the person's checkout, and nothing outside may write through the links of the task's.
    const staging = join(layout.sandboxOf(workspace).incoming, basename(path));
    await workers.unconfined.removeFolder(staging);
    try {
      const staged = await workers.unconfined.copyIgnored({ repository, to: staging, isStaging: true }, names);
      for (const line of [...staged, ...(await worker.copyStaged(staging, path, names))]) log(line);
    } finally {
      await workers.unconfined.removeFolder(staging);
    }
  }
}
