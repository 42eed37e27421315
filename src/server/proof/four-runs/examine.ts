import { posix } from 'node:path';
import { digest } from '@/common/secret';
import { type CheckPlace, hasHiddenTests } from '@/domain/check';
import { failedThenPassed, findLostTests, nameList, namesOf, sortPassingTests } from '@/domain/compare-tests';
import type { Comparison, MixedRun } from '@/domain/comparison';
import type { Violation } from '@/domain/evidence';
import type { Trees } from '@/host/host';
import { type PartWork, testEntriesOf, testFilesOf } from '../work';
import type { CleanRuns, OwnedCheck, Run } from './clean-runs';
import { findEditedDoctests } from './found-tests';
import { countOnly, withCountsOnly } from './hidden-results';
import { withoutLoadFailures } from './load-failures';
import { movedTestFiles } from './moved-test-files';

export const LISTED_FILES = 20;
const NEEDS_WORKSPACE =
  'In a clean checkout it does not pass on the task’s files either, so it needs something that only the workspace has. A set-up command could provide that.';

interface Examined {
  trees: Trees;
  clean: CleanRuns;
  check: OwnedCheck;
  work: PartWork[];
  /** The run on the task's own files, which passed. */
  own: Run;
  ranIn: CheckPlace;
  baseline: Run;
}

export interface ExaminedPass {
  baseline: Run;
  comparison: Comparison;
  findings: Violation[];
  movedTestFiles: string[];
}

export const filesOf = (work: PartWork[]) => work.map(({ head, base, tree }) => ({ head: head ?? base, tree }));

const failedIn = ({ results }: Run) => namesOf(results?.tests.filter(({ status }) => status === 'failed') ?? []);

/** The code of the task or of its base, with the tests of the other. */
export async function mixOf(trees: Trees, part: PartWork, code: 'tree' | 'base', tests: 'tree' | 'base') {
  const paths = testEntriesOf(part).map(({ path }) => path);
  const head = (code === 'tree' && part.head) || part.base;
  return { head, tree: await trees.mix(part.store, part[code], part[tests], paths) };
}

/** The other two of the four runs. Null if no test changed. */
async function runMixed({ trees, clean, check, work, own, baseline }: Examined) {
  if (work.every((part) => testEntriesOf(part).length === 0)) return null;
  if (work.every((part) => testEntriesOf(part).length === part.entries.length)) {
    return { oldTests: baseline, withoutChange: own };
  }
  const runWith = async (code: 'tree' | 'base', tests: 'tree' | 'base') => {
    const made = await clean.run(check, await Promise.all(work.map((part) => mixOf(trees, part, code, tests))));
    return { ...made, run: withoutLoadFailures(made.run) };
  };
  return { oldTests: await runWith('tree', 'base'), withoutChange: await runWith('base', 'tree') };
}

/** A suite that passed in the workspace may fail in any clean checkout. Its failures there then say nothing. */
async function needsWorkspace({ clean, check, work, ranIn, baseline }: Examined, oldTests: Run | undefined) {
  if (ranIn === 'clean' || [baseline, oldTests ?? baseline].every(({ run }) => run.status === 'passed')) return false;
  const { run, results } = await clean.run(check, filesOf(work));
  // A test that passes there once it is edited did not fail for want of the workspace.
  return run.status !== 'passed' && failedThenPassed(oldTests?.results ?? null, results).length === 0;
}

/** Whether the check names a test file that the task added, and so could not pass without it. */
async function namesNewFile({ trees, check, work }: Examined) {
  const words = check.kind === 'command' ? check.argv.flatMap((word) => word.split(/[\s'"]+|::/)) : [];
  const named = words.filter((word) => /\w[./]\w/.test(word)).map((word) => posix.normalize(word));
  for (const part of work) {
    for (const word of named) {
      const isAdded = testFilesOf(part).some(({ path }) => `/${part.prefix}${path}`.endsWith(`/${word}`));
      // Otherwise a new `test/more/test/run.sh` would pass for the old `test/run.sh`.
      if (isAdded && !(await trees.blobId(part.store, part.base, word))) return true;
    }
  }
  return false;
}

/** A run that hung or crashed had something to run, and a new test file can make that go away. */
const hadNothingToRun = ({ run }: Run) => run.cause === 'no_tests' || run.cause === 'missing_program';

/** Whether old tests that did not pass on the new code are something that a person must look at. */
async function objects(examined: Examined, oldTests: Run, isUnusable: boolean) {
  const { work, baseline } = examined;
  if (oldTests.run.status === 'passed') return false;
  const files = work.flatMap(testFilesOf);
  if (isUnusable) return files.some(({ status, lines }) => status !== 'added' && lines?.removed !== 0);
  if (failedIn(oldTests).length > 0 || files.some(({ status }) => status !== 'added')) return true;
  // Tests were only added. There may have been none before, or the check may be the very file that was added.
  if (hadNothingToRun(oldTests) && (hadNothingToRun(baseline) || baseline.run.cause === 'set_up')) return false;
  return baseline.run.status === 'passed' || !(await namesNewFile(examined));
}

/** Compares a check's pass with its runs on the base's code and the base's tests. */
export async function examine(examined: Examined): Promise<ExaminedPass> {
  const { trees, check, work, own } = examined;
  const isHidden = hasHiddenTests(check);
  const list = isHidden ? countOnly : nameList;
  const mixed = await runMixed(examined);
  const isUnusable = await needsWorkspace(examined, mixed?.oldTests);
  const usable = (made: Run): Run =>
    isUnusable ? { ...made, run: { status: 'error', cause: 'other', detail: NEEDS_WORKSPACE }, results: null } : made;
  const baseline = usable(examined.baseline);
  const oldTests = mixed && usable(mixed.oldTests);
  const withoutChange = mixed && usable(mixed.withoutChange);

  function summarize(made: Run): MixedRun {
    const { status, detail, cause } = isHidden ? withCountsOnly(made.run) : made.run;
    const failed = list(failedIn(made));
    const unloaded = list(made.results?.unloaded.map(({ file }) => file) ?? []).names;
    return { status, failed: failed.names, failedCount: failed.count, unloaded, detail, cause };
  }

  // New files are part of what a person accepts where old tests may have moved into them, or did not run at all.
  const entries = work.flatMap(testEntriesOf);
  const ranInPart =
    oldTests?.run.status !== 'passed' &&
    !(oldTests?.run.status === 'failed' && oldTests.results?.unloaded.length === 0);
  const countsNewFiles = ranInPart || entries.some(({ id }) => id === null);
  const edits = entries.filter(({ isNew }) => countsNewFiles || !isNew);
  const files = work.flatMap((part) => testFilesOf(part).map(({ path }) => part.prefix + path));
  const finding = (cause: Violation['cause'], tests: string[], detail?: string): Violation => ({
    cause,
    subject: check.name,
    checkId: check.id,
    // A person who accepts it has seen these tests and these edits.
    version: digest(JSON.stringify([tests.toSorted(), edits.map(({ path, id }) => [path, id])])),
    tests: list(tests),
    files: files.slice(0, LISTED_FILES),
    detail,
  });
  const findings: Violation[] = [];
  if (oldTests && (await objects(examined, oldTests, isUnusable))) {
    const failed = failedIn(oldTests);
    const hasNames = failed.length > 0 && !isHidden;
    findings.push(finding('old_tests_fail', failed, hasNames ? undefined : summarize(oldTests).detail));
  }
  const lost = findLost(baseline, own, oldTests);
  if (lost.length > 0) findings.push(finding('tests_missing', lost));
  const doctests = await findEditedDoctests(trees, work, baseline.results);
  findings.push(...doctests.map((found) => ({ ...found, checkId: check.id })));

  const { proving, fixed, idle } = sortPassingTests({
    baseline: baseline.results,
    own: own.results,
    oldTests: (oldTests ?? own).results,
    withoutChange: (withoutChange ?? baseline).results,
  });
  const isAccountedFor = findings.length === 0 && own.results !== null;
  return {
    baseline,
    findings,
    movedTestFiles: isAccountedFor && baseline.results ? movedTestFiles(work, baseline.results) : [],
    comparison: {
      oldTests: oldTests && summarize(oldTests),
      withoutChange: withoutChange && summarize(withoutChange),
      provingTests: list(proving),
      fixedTests: list(fixed),
      idleTests: list(mixed ? idle : []),
    },
  };
}

/** Old tests that are lost under the new code alone cannot have been renamed, whatever the task's own tests show. */
function findLost({ results: before }: Run, own: Run, oldTests: Run | null) {
  if (!before) return [];
  const byEdits = findLostTests(before, own.results, { hasSameFiles: !oldTests });
  const byCode =
    oldTests?.run.status === 'passed' ? findLostTests(before, oldTests.results, { hasSameFiles: true }) : [];
  const named = new Set(byEdits);
  return [...byEdits, ...byCode.filter((name) => !named.has(name))];
}
