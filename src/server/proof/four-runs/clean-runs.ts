import { newId } from '@/common/id';
import { digest } from '@/common/secret';
import { type Check, type CheckPlace, type CheckRun, hasHiddenTests } from '@/domain/check';
import { messageOf } from '@/domain/error';
import { limits } from '@/domain/limits';
import { RunnerUnavailable } from '@/domain/runner-failure';
import type { TestResults } from '@/domain/test-results';
import type { SetUpRecipe, TreeAtCommit } from '@/host/host';
import { type Db, only } from '../../db/database';
import { outageOf } from '../../db/failure';
import { readHiddenFiles } from '../../evidence/checks';
import { type Checkout, startFolderOf, topFolderOf } from '../../workspaces/workspace-row';
import { type CheckDeps, type RunnableCheck, runCheck } from '../checks/run-check';
import { type CheckTarget, contextOf } from '../checks/run-checks';

export type OwnedCheck = RunnableCheck & { id: string; repositoryId: string | null };

export interface Run {
  run: CheckRun;
  results: TestResults | null;
  output: string;
  /** Set if it ran in a clean checkout. */
  setUpId?: string;
}

/** Returns the stored run with that id, and runs the check only if there is none. */
export type RunSharing = (runId: string, signal: AbortSignal, run: () => Promise<Run>) => Promise<Run>;

/** These can be put right on the machine, with no change to the files or the settings. */
const MAY_PASS: CheckRun['cause'][] = ['set_up', 'missing_program', 'other'];

export const isLasting = ({ cause }: CheckRun) => !MAY_PASS.includes(cause);

const SET_UP_FAILED = 'The set-up of the clean checkout failed, so nothing ran. Fix the repository’s set-up command.';

/** Runs checks in clean checkouts of one workspace's repositories, at any files. */
export class CleanRuns {
  private cachedRecipe: Promise<SetUpRecipe> | undefined;
  private readonly series = newId('series');
  /** By files. A set-up that failed for one check is not tried again for the next. */
  private readonly failedSetUps = new Map<string, Run>();

  constructor(
    private readonly deps: CheckDeps & { db: Db },
    readonly checkouts: Checkout[],
    private readonly signal: AbortSignal,
    private readonly sharing?: RunSharing,
  ) {}

  /** A task's own check may reach into any of its repositories, so each of those has a say. */
  placeOf(check: Check): CheckPlace {
    const bound = this.checkouts.filter(({ repositoryId }) => [null, repositoryId].includes(check.repositoryId));
    if (check.kind !== 'command' || bound.length === 0) return 'workspace';
    return hasHiddenTests(check) || bound.every(({ checksIn }) => checksIn === 'clean') ? 'clean' : 'workspace';
  }

  recipe() {
    this.cachedRecipe ??= this.deps.host.clean.recipeOf(only(this.checkouts).workspace, this.checkouts);
    return this.cachedRecipe;
  }

  /** Tasks that each have the same command as a check of their own get the same id for it. */
  async runId(check: OwnedCheck, trees: string[]) {
    const { id, name: _, ...spec } = check;
    const folders = this.checkouts.map(({ subfolder }) => subfolder);
    const recipe = await this.recipe();
    return digest(JSON.stringify([recipe.id, trees, spec, check.repositoryId ?? folders, hasHiddenTests(check) && id]));
  }

  /** `files` has one entry for each checkout. `onOutput` gets the end of the output so far. */
  async run(check: OwnedCheck, files: TreeAtCommit[], onOutput: (output: string) => void = () => {}): Promise<Run> {
    const run = () => this.runAnew(check, files, onOutput);
    if (!this.sharing) return run();
    const trees = files.map(({ tree }) => tree);
    return this.sharing(await this.runId(check, trees), this.signal, run);
  }

  private async runAnew(check: OwnedCheck, files: TreeAtCommit[], onOutput: (output: string) => void): Promise<Run> {
    const key = files.map(({ tree }) => tree).join('+');
    const hidden = await readHiddenFiles(this.deps.db, check);
    const runIn = async (target: CheckTarget, setUpId: string) => {
      const context = contextOf(check, target, { signal: this.signal, onOutput: hidden ? () => {} : onOutput });
      if (hidden) await this.deps.host.clean.overlay(context.folder, hidden);
      return { ...(await runCheck(this.deps, check, context)), setUpId };
    };
    const outcome = this.failedSetUps.get(key) ?? (await this.lend(files, runIn, { onOutput, isRepeatable: true }));
    if (outcome.run.cause === 'set_up') this.failedSetUps.set(key, outcome);
    return outcome;
  }

  /** Returns the result of `work`, or a run that says why there was no checkout to do it in. */
  async lend<Result>(
    files: TreeAtCommit[],
    work: (target: CheckTarget, setUpId: string) => Promise<Result>,
    { onOutput, isRepeatable }: { onOutput?(output: string): void; isRepeatable?: boolean } = {},
  ): Promise<Result | Run> {
    const { checkouts, signal } = this;
    let output = '';
    const onSetUpOutput = (text: string) => {
      output = (output + text).slice(-limits.setupLogCharacters);
      onOutput?.(output);
    };
    try {
      const wanted = checkouts.map((checkout, index) => ({ checkout, ...only(files.slice(index)) }));
      const request = {
        original: only(checkouts).workspace,
        recipe: await this.recipe(),
        // A baseline is kept, so it must not run where the work's code has.
        series: files.every(({ head, tree }) => head === tree) ? `${this.series} base` : this.series,
        wanted,
        isRepeatable,
        signal,
        onSetUpOutput,
      };
      return await this.deps.host.clean.lend(request, ({ setUpId, ...lent }) =>
        work({ ...lent, startFolder: startFolderOf(topFolderOf(lent.checkouts), lent.checkouts) }, setUpId),
      );
    } catch (error) {
      signal.throwIfAborted();
      if (outageOf(error)) throw error;
      const run: CheckRun =
        error instanceof RunnerUnavailable
          ? { status: 'error', cause: 'other', detail: error.message }
          : { status: 'error', cause: 'set_up', detail: SET_UP_FAILED };
      return { run, results: null, output: `${output}${messageOf(error)}` };
    }
  }
}
