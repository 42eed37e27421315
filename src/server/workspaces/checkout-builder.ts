import { existsSync } from 'node:fs';
import { lstat, rename } from 'node:fs/promises';
import { join } from 'node:path';
import { childEnvironment } from '@/common/environment';
import { KeyedQueue } from '@/common/keyed-queue';
import { messageOf } from '@/domain/error';
import { limits } from '@/domain/limits';
import { plainVariables } from '@/domain/repository-variables';
import type { CheckoutStage, FailureCause } from '@/domain/workspace';
import { unconvertedFiles, writeDespiteFilters } from '@/host/git/filters';
import { git, gitEnvironment, succeeds } from '@/host/git/git';
import { commitOf } from '@/host/git/repository';
import { type CheckoutState, keepState, replaceFiles, treeOf } from '@/host/git/snapshot';
import { addEmptyWorktree, gitPath, removeWorktree, WRITE_FILES } from '@/host/git/worktree';
import type { Commands } from '@/host/process/commands';
import type { Db } from '../db/database';
import { stateToBringBack } from './bring-back';
import { copyIgnored, findIgnoredToCopy, mendCopiedLinks } from './copy-ignored';
import { lastingNotes, notesOf } from './notes';
import { dropCopies, moveCopiesAside, putCopiesBack } from './saved-copies';
import { startingCommit } from './starting-commit';
import { type Checkout, updateCheckout, type WorkspaceRow } from './workspace-row';

const SETUP_SECONDS = 30 * 60;
/** An add that was killed leaves its path registered and locked. */
const OVER_LEFTOVERS = ['--force', '--force'];

export interface Progress {
  /** Ends everything, and fails the work. */
  signal: AbortSignal;
  /** Ends only the post-checkout hook and the set-up. The checkout is still made. */
  setupSignal: AbortSignal;
  enter(stage: CheckoutStage): Promise<void>;
  log(text: string): void;
}

/** Makes one checkout, for the first time or again from its saved state, and sets it up. Each step can be repeated after a crash. */
export class CheckoutBuilder {
  /** git reads every worktree's files while it adds one, and fails on another's half-written ones. */
  private readonly repositories = new KeyedQueue();

  constructor(
    private readonly db: Db,
    private readonly commands: Commands,
  ) {}

  /** Returns why it cannot be made, or null once it is. */
  async make(
    workspace: WorkspaceRow,
    checkout: Checkout,
    progress: Progress,
    mayStartOver: boolean,
  ): Promise<FailureCause | null> {
    if (!existsSync(join(checkout.repository, '.git'))) return 'repository_missing';
    if (checkout.baseCommit && !(await hasSavedObjects(checkout))) {
      if (!mayStartOver) return 'snapshot_missing';
      if (!(await this.startOver(workspace, checkout, progress))) return 'base_missing';
    }
    const baseCommit = checkout.baseCommit ?? (await startingCommit(this.db, workspace, checkout, progress.log));
    if (!baseCommit) return 'base_missing';
    // Searched while the files are written. A failure is met below, unless another comes first.
    const ignored = findIgnoredToCopy(checkout);
    ignored.catch(() => {});
    const { wasHookStopped, ...made } = checkout.baseCommit
      ? await this.bringBack(checkout, workspace.branch, baseCommit, progress)
      : await this.makeFirst(checkout, [...OVER_LEFTOVERS, '-B', workspace.branch, baseCommit], baseCommit, progress);
    await copyIgnored(checkout, await ignored, progress.log);
    await updateCheckout(this.db, checkout, {
      ...made,
      baseCommit,
      stowed: false,
      setup: setupSteps(checkout).length > 0 || wasHookStopped ? 'due' : 'done',
      notes: [...lastingNotes(checkout), ...made.notes],
    });
    if (made.notes.some(({ kind }) => kind === 'not_brought_back')) await this.setCopiesAside(checkout);
    else await dropCopies(checkout);
    return null;
  }

  async mendLinks(checkout: Checkout, { log }: Progress) {
    await mendCopiedLinks(checkout, log);
    await updateCheckout(this.db, checkout, { mayLinkToOriginals: false });
  }

  /** A step that fails does not fail the workspace: the agent, or a person in its terminal, may be able to mend it. */
  async setUp(checkout: Checkout, progress: Progress, whenStopped: () => Checkout['setup']) {
    // The hook may be what was stopped.
    const hookRan = checkout.setup !== 'stopped' || (await this.runHookAgain(checkout, progress));
    const hasSucceeded = (await this.runSetup(checkout, progress)) && hookRan && !progress.setupSignal.aborted;
    const unfinished = progress.setupSignal.aborted ? whenStopped() : 'failed';
    await updateCheckout(this.db, checkout, { setup: hasSucceeded ? 'done' : unfinished });
  }

  /** A checkout of one commit, on no branch and in no row. A failed set-up fails it, with the end of the log. */
  async makeScratch(checkout: Checkout, commit: string, signal: AbortSignal) {
    let output = '';
    const log = (text: string) => {
      output = (output + text).slice(-limits.setupLogCharacters);
    };
    const progress = { signal, setupSignal: signal, log, async enter() {} };
    try {
      await this.makeFirst(checkout, ['--detach', commit], commit, progress);
      await copyIgnored(checkout, await findIgnoredToCopy(checkout), log);
      if (!(await this.runSetup(checkout, progress))) throw new Error('Its set-up failed.');
    } catch (error) {
      throw new Error(`${output}\n${messageOf(error)}`);
    }
  }

  /** Gives up a broken checkout, so that it is made again. A folder that stands in its place is moved aside, not deleted. */
  async giveUp(checkout: Checkout) {
    const occupant = await lstat(checkout.path).catch(() => null);
    if (occupant && !occupant.isSymbolicLink()) {
      const aside = `${checkout.path}.replaced-${Date.now()}`;
      // Noted first, so that a crash cannot leave it unnamed.
      await this.noteMovedAside(checkout, aside);
      await rename(checkout.path, aside);
    }
    await updateCheckout(this.db, checkout, { stowed: true });
  }

  private noteMovedAside(checkout: Checkout, folder: string) {
    const notes = [...checkout.notes, ...notesOf('moved_aside', checkout, [folder])];
    return updateCheckout(this.db, checkout, { notes });
  }

  private async setCopiesAside(checkout: Checkout) {
    const aside = await moveCopiesAside(checkout);
    if (aside) await this.noteMovedAside(checkout, aside);
  }

  /** Forgets a saved state that the repository no longer holds. Returns false if there is no commit to start from. */
  private async startOver({ branch }: WorkspaceRow, checkout: Checkout, { log }: Progress) {
    const { repository, baseRef, name } = checkout;
    const head = (await commitOf(repository, `refs/heads/${branch}`)) ?? (await commitOf(repository, baseRef));
    if (!head) return false;
    log(`${name} no longer holds the last snapshot, so its checkout starts from ${head}.\n`);
    await this.setCopiesAside(checkout);
    await updateCheckout(this.db, checkout, { baseCommit: head, forkCommit: null, lastState: null });
    return true;
  }

  private async makeFirst(checkout: Checkout, target: string[], commit: string, progress: Progress) {
    const { gitDir, hooks } = await this.repositories.run(checkout.repository, () =>
      addEmptyWorktree(checkout, target),
    );
    const hasFilterFailed = await this.writeFiles(checkout, progress);
    const wasHookStopped = !(await this.runHook(checkout, commit, hooks, progress));
    const unconverted = hasFilterFailed ? await unconvertedFiles(checkout.path, commit) : [];
    return { gitDir, wasHookStopped, notes: notesOf('unconverted', checkout, unconverted) };
  }

  private async bringBack(checkout: Checkout, taskBranch: string, baseCommit: string, progress: Progress) {
    const { repository, path } = checkout;
    const saved: CheckoutState = checkout.lastState ?? {
      head: baseCommit,
      branch: taskBranch,
      tree: await treeOf(repository, baseCommit),
    };
    const { state, gitDir, hooks } = await this.repositories.run(repository, async () => {
      await removeWorktree(checkout);
      const state = await stateToBringBack(repository, saved);
      const target = state.branch ? ['-B', state.branch, state.head] : ['--detach', state.head];
      return { state, ...(await addEmptyWorktree(checkout, target)) };
    });
    const hasFilterFailed = await this.writeFiles(checkout, progress);
    const wasHookStopped = !(await this.runHook(checkout, state.head, hooks, progress));
    const filterFailures = [hasFilterFailed, await replaceFiles({ repository, path, gitDir }, 'HEAD', state.tree)];
    if (state.index) await git(path, 'read-tree', '--reset', state.index);
    const notBroughtBack = await putCopiesBack(checkout, saved, state.tree, progress.log);
    const unconverted = filterFailures.includes(true) ? await unconvertedFiles(path, state.tree) : [];
    await keepState(repository, checkout.workspaceId, state);
    return {
      gitDir,
      wasHookStopped,
      lastState: state,
      notes: [
        ...notesOf('not_brought_back', checkout, notBroughtBack),
        ...notesOf('unconverted', checkout, unconverted),
      ],
    };
  }

  /** Returns whether a filter failed on some file. */
  private writeFiles(checkout: Checkout, progress: Progress) {
    return writeDespiteFilters(checkout.path, (options) =>
      this.superviseGit(checkout, [...options, ...WRITE_FILES], progress),
    );
  }

  /** Runs the post-checkout hook, as `git worktree add` would. Returns false if it was stopped. */
  private async runHook(checkout: Checkout, head: string, hooks: string, progress: Progress) {
    const { signal, setupSignal, enter, log } = progress;
    if (!existsSync(join(hooks, 'post-checkout'))) return true;
    await enter('setting_up');
    const hook = ['hook', 'run', '--ignore-missing', 'post-checkout', '--', '0'.repeat(head.length), head, '1'];
    try {
      await this.superviseGit(checkout, ['-c', `core.hooksPath=${hooks}`, ...hook], {
        signal: setupSignal,
        log,
      });
      return true;
    } catch (error) {
      if (signal.aborted || !setupSignal.aborted) throw error;
      log('The post-checkout hook was stopped.\n');
      return false;
    }
  }

  private async runHookAgain(checkout: Checkout, progress: Progress) {
    const head = await git(checkout.path, 'rev-parse', 'HEAD');
    return this.runHook(checkout, head, await gitPath(checkout.repository, 'hooks'), progress).catch(() => {
      progress.signal.throwIfAborted();
      return false;
    });
  }

  /** For git commands whose hooks and filters may take any time. */
  private async superviseGit(checkout: Checkout, args: string[], { signal, log }: Pick<Progress, 'signal' | 'log'>) {
    signal.throwIfAborted();
    const env = { ...gitEnvironment(this.commands.env), ...plainVariables([checkout]) };
    const launch = { projectId: checkout.projectId, argv: ['git', ...args], cwd: checkout.path, env };
    const { ok, ending } = await this.commands.run({ ...launch, seconds: SETUP_SECONDS, signal, onOutput: log });
    if (!ok) throw new Error(ending);
  }

  private async runSetup(checkout: Checkout, { signal, setupSignal, enter, log }: Progress) {
    let succeeded = true;
    for (const { stage, line } of setupSteps(checkout)) {
      await enter(stage);
      log(`${checkout.name} $ ${line}\n`);
      const env = (stage === 'submodules' ? gitEnvironment : childEnvironment)(this.commands.env);
      const { projectId, path: cwd, variables } = checkout;
      const launch = { projectId, argv: ['/bin/sh', '-c', line], cwd, env, variables };
      const result = setupSignal.aborted
        ? null
        : await this.commands.run({ ...launch, seconds: SETUP_SECONDS, signal: setupSignal, onOutput: log });
      signal.throwIfAborted();
      if (!result || setupSignal.aborted) {
        log('The set-up was stopped.\n');
        return false;
      }
      if (!result.ok) log(`${result.ending}\n`);
      succeeded &&= result.ok;
    }
    return succeeded;
  }
}

/** False in a repository that was cloned anew at the same path. */
const hasSavedObjects = ({ repository, baseCommit, lastState }: Checkout) =>
  succeeds(
    repository,
    'rev-list',
    '--no-walk',
    '--quiet',
    ...[baseCommit, lastState?.head, lastState?.tree].filter((id) => typeof id === 'string'),
  );

function setupSteps({ path, submodules, setupCommand }: Checkout) {
  const hasSubmodules = submodules && existsSync(join(path, '.gitmodules'));
  const steps = [
    { stage: 'submodules', line: hasSubmodules ? 'git submodule update --init --recursive' : '' },
    { stage: 'setting_up', line: setupCommand },
  ] as const;
  return steps.filter(({ line }) => line);
}
