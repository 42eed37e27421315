import { existsSync } from 'node:fs';
import { cp, lstat, rename } from 'node:fs/promises';
import { join } from 'node:path';
import picomatch from 'picomatch';
import { messageOf } from '@/domain/error';
import { limits } from '@/domain/limits';
import type { CheckoutStage, FailureCause } from '@/domain/workspace';
import type { Db } from '../db/database';
import { ignoredEntries } from '../git/changes';
import { fields, git, gitEnvironment, succeeds, tryGit } from '../git/git';
import { mergeTrees } from '../git/merge';
import { commitOf } from '../git/repository';
import { type CheckoutState, commitState, replaceFiles, treeOf } from '../git/snapshot';
import { addWorktree, type MadeWorktree, removeWorktree, worktreeOn } from '../git/worktree';
import { Lanes } from '../lanes';
import type { Commands } from '../process/commands';
import { childEnvironment } from '../process/environment';
import { anywhere } from './path-pattern';
import { startingCommit } from './starting-commit';
import { type Checkout, updateCheckout, type WorkspaceRow } from './workspace-row';

const SETUP_SECONDS = 30 * 60;
/** An add that was killed leaves its path registered and locked. */
const OVER_LEFTOVERS = ['--force', '--force'];

export interface Progress {
  signal: AbortSignal;
  enter(stage: CheckoutStage): Promise<void>;
  log(text: string): void;
}

/** Makes one checkout, for the first time or again from its saved state, and sets it up. Each step can be repeated after a crash. */
export class CheckoutBuilder {
  /** git reads every worktree's files while it adds one, and fails on another's half-written ones. */
  private readonly repositories = new Lanes();

  constructor(
    private readonly db: Db,
    private readonly commands: Commands,
  ) {}

  /** Returns why it cannot be made, or null once it is. */
  async make(
    workspace: WorkspaceRow,
    checkout: Checkout,
    { signal, log }: Progress,
    mayStartOver: boolean,
  ): Promise<FailureCause | null> {
    if (!existsSync(join(checkout.repository, '.git'))) return 'repository_missing';
    if (checkout.baseCommit && !(await hasSavedObjects(checkout))) {
      if (!mayStartOver) return 'snapshot_missing';
      const head =
        (await commitOf(checkout.repository, `refs/heads/${workspace.branch}`)) ??
        (await commitOf(checkout.repository, checkout.baseRef));
      if (!head) return 'base_missing';
      log(`${checkout.name} no longer holds the last snapshot, so its checkout starts from ${head}.\n`);
      await updateCheckout(this.db, checkout, { baseCommit: head, forkCommit: null, lastState: null });
    }
    const baseCommit = checkout.baseCommit ?? (await startingCommit(this.db, workspace, checkout, log));
    if (!baseCommit) return 'base_missing';
    const add = (target: string[]) => this.addWorktree(checkout, target, { signal, log });
    const [{ gitDir }, ignored] = await Promise.all([
      this.repositories.run(checkout.repository, () =>
        checkout.baseCommit
          ? bringBack(checkout, workspace.branch, baseCommit, add)
          : add([...OVER_LEFTOVERS, '-B', workspace.branch, baseCommit]),
      ),
      checkout.copyPatterns.length > 0 ? ignoredEntries(checkout.repository) : [],
    ]);
    await copyIgnored(checkout, ignored, log);
    await updateCheckout(this.db, checkout, {
      gitDir,
      baseCommit,
      stowed: false,
      setup: setupSteps(checkout).length > 0 ? 'due' : 'done',
    });
    return null;
  }

  /** A step that fails does not fail the workspace: the agent, or a person in its terminal, may be able to mend it. */
  async setUp(checkout: Checkout, progress: Progress) {
    await updateCheckout(this.db, checkout, { setup: (await this.runSetup(checkout, progress)) ? 'done' : 'failed' });
  }

  /** A checkout of one commit, on no branch and in no row. A failed set-up fails it, with the end of the log. */
  async makeScratch(checkout: Checkout, commit: string, signal: AbortSignal) {
    let output = '';
    const log = (text: string) => {
      output = (output + text).slice(-limits.setupLogCharacters);
    };
    try {
      await this.repositories.run(checkout.repository, () =>
        this.addWorktree(checkout, ['--detach', commit], { signal, log }),
      );
      await copyIgnored(checkout, await ignoredEntries(checkout.repository), log);
      if (!(await this.runSetup(checkout, { signal, log, async enter() {} }))) throw new Error('Its set-up failed.');
    } catch (error) {
      throw new Error(`${output}\n${messageOf(error)}`);
    }
  }

  /** Gives up a broken checkout, so that it is made again. A folder that stands in its place is moved aside, not deleted. */
  async giveUp(checkout: Checkout) {
    const occupant = await lstat(checkout.path).catch(() => null);
    if (occupant && !occupant.isSymbolicLink()) await rename(checkout.path, `${checkout.path}.replaced-${Date.now()}`);
    await updateCheckout(this.db, checkout, { stowed: true });
  }

  private addWorktree(checkout: Checkout, target: string[], { signal, log }: Omit<Progress, 'enter'>) {
    return addWorktree(checkout, target, async (argv) => {
      const launch = {
        projectId: checkout.projectId,
        argv,
        cwd: checkout.repository,
        env: gitEnvironment(this.commands.env),
      };
      const { ok, ending } = await this.commands.run({ ...launch, seconds: SETUP_SECONDS, signal, onOutput: log });
      if (!ok) throw new Error(ending);
    });
  }

  private async runSetup(checkout: Checkout, { signal, enter, log }: Progress) {
    let succeeded = true;
    for (const { stage, line } of setupSteps(checkout)) {
      await enter(stage);
      log(`${checkout.name} $ ${line}\n`);
      const env = (stage === 'submodules' ? gitEnvironment : childEnvironment)(this.commands.env);
      const launch = { projectId: checkout.projectId, argv: ['/bin/sh', '-c', line], cwd: checkout.path, env };
      const { ok, ending } = await this.commands.run({ ...launch, seconds: SETUP_SECONDS, signal, onOutput: log });
      signal.throwIfAborted();
      if (!ok) log(`${ending}\n`);
      succeeded &&= ok;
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

/** Ignored folders are not searched, but a plain path may lead into one. */
async function copyIgnored({ repository, path, copyPatterns }: Checkout, ignored: string[], log: Progress['log']) {
  const matches = picomatch(copyPatterns.map(anywhere), { dot: true });
  const folders = ignored.filter((entry) => entry.endsWith('/'));
  const inside = copyPatterns.filter(
    (name) => !name.includes('..') && folders.some((folder) => name.startsWith(folder)),
  );
  const wanted = [...ignored.filter((entry) => matches(entry.replace(/\/$/, ''))), ...inside].filter((name) =>
    existsSync(join(repository, name)),
  );
  if (wanted.length === 0) return;
  // The task's branch may lack the rule that ignores a file, and would then commit the copy.
  const ignoredHere = fields(
    (await tryGit(path, ['check-ignore', '-z', '--stdin'], { input: wanted.join('\0') })).stdout,
  );
  for (const name of wanted) {
    if (ignoredHere.includes(name))
      await cp(join(repository, name), join(path, name), { recursive: true, force: false });
    else log(`${name} was not copied: the task’s branch does not ignore it.\n`);
  }
}

async function bringBack(
  checkout: Checkout,
  taskBranch: string,
  baseCommit: string,
  add: (target: string[]) => Promise<MadeWorktree>,
) {
  const { repository, path } = checkout;
  await removeWorktree(checkout);
  const state = checkout.lastState ?? {
    head: baseCommit,
    branch: taskBranch,
    tree: await treeOf(repository, baseCommit),
  };
  const { target, tree, index } = await placeFor(repository, state);
  const worktree = await add(target);
  await replaceFiles(worktree, 'HEAD', tree);
  if (index) await git(path, 'read-tree', '--reset', index);
  return worktree;
}

/** On its branch if that can be, with the saved work carried over whatever the branch has gained since. Else detached, as saved. */
async function placeFor(
  repository: string,
  state: CheckoutState,
): Promise<{ target: string[]; tree: string; index?: string }> {
  const { branch, head } = state;
  const detached = { ...state, target: ['--detach', head] };
  if (!branch || (await worktreeOn(repository, branch))) return detached;
  const tip = await commitOf(repository, `refs/heads/${branch}`);
  if (!tip || tip === head) return { ...state, target: ['-B', branch, head] };
  const { tree, conflicts } = await mergeTrees(repository, tip, await commitState(repository, state));
  return conflicts.length > 0 ? detached : { tree, target: ['-B', branch, tip] };
}
