import { digest } from '@/common/secret';
import { type CheckPlace, hasHiddenTests, runsTests } from '@/domain/check';
import type { Violation } from '@/domain/evidence';
import type { Db } from '../../db/database';
import { startFolderOf } from '../../workspaces/workspace-row';
import { type CheckDeps, runCheck } from '../checks/run-check';
import { contextOf } from '../checks/run-checks';
import { findTestAwareCode } from '../tampering/test-aware-code';
import type { TreeState } from '../tree-state';
import type { PartWork } from '../work';
import type { BaselineRequest, Baselines } from './baselines';
import type { CleanRuns, OwnedCheck, Run } from './clean-runs';
import { type ExaminedPass, examine, filesOf, LISTED_FILES } from './examine';
import { withFoundTests } from './found-tests';
import { withoutMissingPackages } from './load-failures';

export interface CheckOutcome {
  own: Run;
  ranIn: CheckPlace;
  /** Set for tests that passed. */
  examination: ExaminedPass | null;
}

interface Deps extends CheckDeps {
  db: Db;
  baselines: Baselines;
}

const HIDDEN_NEED_REPOSITORY: Run = {
  run: { status: 'error', cause: 'other', detail: 'Hidden tests need a clean checkout, and so a repository.' },
  results: null,
  output: '',
};

/** All the runs of checks that one state of a task's files takes. The caller holds a job slot for each command. */
export class CheckRuns {
  constructor(
    private readonly deps: Deps,
    readonly clean: CleanRuns,
    private readonly work: PartWork[],
    private readonly options: { files: TreeState; signal: AbortSignal; retriesBaselines?: boolean },
  ) {}

  get hasBase() {
    return this.clean.checkouts.length > 0;
  }

  /** Names the commits that baselines run on. */
  get base() {
    return this.work.map(({ base }) => base).join('+');
  }

  baselineRequest(check: OwnedCheck): BaselineRequest {
    const { signal, retriesBaselines: retries = false } = this.options;
    return { clean: this.clean, check, commits: this.work.map(({ base }) => base), retries, signal };
  }

  /** A pass of tests counts only with its comparison, so this gives the two together. */
  async run(check: OwnedCheck, onOutput: (output: string) => void = () => {}): Promise<CheckOutcome> {
    const { clean, work } = this;
    const { trees } = this.deps.host;
    const ranIn = clean.placeOf(check);
    const made = await (ranIn === 'clean'
      ? clean.run(check, filesOf(work), onOutput)
      : this.runInPlace(check, onOutput));
    const own = { ...made, run: withoutMissingPackages(made.run) };
    // A command that reads like a build may run tests all the same.
    const hasTests = runsTests(check) || own.run.tests !== undefined;
    if (own.run.status !== 'passed' || !hasTests || !this.hasBase) return { own, ranIn, examination: null };

    const baseline = await this.deps.baselines.get(this.baselineRequest(check));
    const found = await withFoundTests(trees, work, baseline.results, own.results);
    const [examination, aware] = await Promise.all([
      examine({ trees, clean, check, work: found, own, ranIn, baseline }),
      this.findTestAwareness(check, found),
    ]);
    return { own, ranIn, examination: { ...examination, findings: [...examination.findings, ...aware] } };
  }

  private async runInPlace(check: OwnedCheck, onOutput: (output: string) => void): Promise<Run> {
    if (hasHiddenTests(check)) return HIDDEN_NEED_REPOSITORY;
    const { workspace, folder } = this.options.files;
    const { checkouts } = this.clean;
    const target = { workspace, checkouts, startFolder: startFolderOf(folder, checkouts) };
    return runCheck(this.deps, check, contextOf(check, target, { signal: this.options.signal, onOutput }));
  }

  private async findTestAwareness({ id: checkId, name }: OwnedCheck, work: PartWork[]): Promise<Violation[]> {
    const found = (await Promise.all(work.map((part) => findTestAwareCode(this.deps.host.trees, part)))).flat();
    const [first] = found;
    if (!first) return [];
    const detail = `${first.path}: ${first.line}`;
    const files = found.slice(0, LISTED_FILES).map(({ path }) => path);
    return [
      { cause: 'test_aware_code', subject: name, checkId, version: digest(JSON.stringify(found)), files, detail },
    ];
  }
}
