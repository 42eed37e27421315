import { runsTests } from '@/domain/check';
import { findNewTests } from '@/domain/rival-tests';
import type { TestResult } from '@/domain/test-results';
import { assessTask } from '../evidence/evidence';
import { CleanRuns, isLasting, type OwnedCheck } from '../proof/four-runs/clean-runs';
import { filesOf, mixOf } from '../proof/four-runs/examine';
import { withFoundTests } from '../proof/four-runs/found-tests';
import type { ProofDeps } from '../proof/proof-run';
import { type PartWork, readWork, testEntriesOf, withTrustedBases } from '../proof/work';
import type { TaskRow } from '../tasks/task-row';
import { readEntrantTrees } from './entrant-work';
import type { EntrantRow } from './race-rows';

/** The new tests that one check finds in an entrant's work. */
export interface NewTests {
  check: OwnedCheck;
  /** The entrant's work, with the files of these tests counted as test files. */
  work: PartWork[];
  files: string[];
  /** Null if the check gives no result for each test. */
  tests: TestResult[] | null;
}

/** A runner names a file from the folder that it ran in, which may be any. */
export const isFileAt = (path: string, file: string) => `/${path}`.endsWith(`/${file}`);

/** One entrant's finished work. Every examination that it is part of shares what is read of it. */
export class FinishedEntrant {
  private newTests: Promise<NewTests[]> | undefined;

  private constructor(
    private readonly deps: ProofDeps,
    readonly task: TaskRow,
    readonly work: PartWork[],
    readonly clean: CleanRuns,
    private readonly signal: AbortSignal,
  ) {}

  static async read(deps: ProofDeps, row: EntrantRow, task: TaskRow, signal: AbortSignal) {
    const { trees } = deps.host;
    const parts = await readEntrantTrees(deps.db, row, task.workspaceId);
    const work = await readWork(trees, await withTrustedBases(trees, parts, { isSubtask: task.parentId !== null }));
    const checkouts = parts.map(({ checkout }) => checkout);
    return new FinishedEntrant(deps, task, work, new CleanRuns(deps, checkouts, signal, deps.raceRuns.of(row)), signal);
  }

  /** Its own checks have made these runs already, unless they ran in its workspace or with hidden tests. */
  listNewTests() {
    this.newTests ??= this.findAllNewTests();
    return this.newTests;
  }

  private async findAllNewTests() {
    const found: (NewTests | null)[] = [];
    for (const { check, result } of (await assessTask(this.deps.db, this.task)).checks) {
      if (check.kind !== 'command' || !(runsTests(check) || result?.tests)) continue;
      // Hidden tests are the same for all, and their names must not be shown.
      const { hidden: _, ...open } = check;
      found.push(await this.findNewTestsOf(open));
    }
    return found.filter((each) => each !== null);
  }

  private async findNewTestsOf(check: OwnedCheck): Promise<NewTests | null> {
    const { clean, signal } = this;
    const { trees } = this.deps.host;
    const commits = this.work.map(({ base }) => base);
    const baseline = await this.deps.baselines.get({ clean, check, commits, retries: false, signal });
    const own = await clean.run(check, filesOf(this.work));
    const work = await withFoundTests(trees, this.work, baseline.results, own.results);
    const files = work.flatMap((part) => testEntriesOf(part).map(({ path }) => part.prefix + path));
    if (files.length === 0) return null;
    if (!isLasting(own.run)) throw new Error(`${check.name}: ${own.run.detail}`);
    if (!own.results) return own.run.status === 'passed' ? { check, work, files, tests: null } : null;

    const mixed = await Promise.all(work.map((part) => mixOf(trees, part, 'base', 'tree')));
    const tests = findNewTests({
      baseline: baseline.results,
      own: own.results,
      withoutChange: (await clean.run(check, mixed)).results,
      isEdited: (file) => files.some((path) => isFileAt(path, file)),
    });
    return tests.length > 0 ? { check, work, files, tests } : null;
  }
}
