// Runs one entrant's new tests on another's code.
import { runsTests } from '@/domain/check';
import { limits } from '@/domain/limits';
import type { Examination, RivalResult, RivalTest } from '@/domain/race';
import { findNewTests, judgeRival, missingNameIn } from '@/domain/rival-tests';
import { shortened } from '@/domain/storable';
import type { TestResult } from '@/domain/test-results';
import type { Trees } from '@/host/host';
import { assessTask } from '../evidence/evidence';
import { CleanRuns, type OwnedCheck, type Run } from '../proof/four-runs/clean-runs';
import { filesOf, mixOf } from '../proof/four-runs/examine';
import { withFoundTests } from '../proof/four-runs/found-tests';
import type { ProofDeps } from '../proof/proof-run';
import { type PartWork, readWork, testEntriesOf, withTrustedBases } from '../proof/work';
import type { TaskRow } from '../tasks/task-row';
import { readEntrantTrees } from './entrant-work';
import type { EntrantRow } from './race-rows';

const TEXT_CHARACTERS = 300;
const ORDER: RivalResult[] = ['failed', 'passed', 'unloaded'];

/** The new tests that one check finds in an entrant's work. `work` counts their files as tests. */
interface NewTests {
  check: OwnedCheck;
  tests: TestResult[];
  work: PartWork[];
}

/** One entrant's finished work. Every examination that it is part of shares what is read of it. */
export class Finisher {
  private newTests: Promise<NewTests[]> | undefined;
  /** By check, why its tests cannot be told apart. */
  readonly problems: string[] = [];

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
    return new Finisher(deps, task, work, new CleanRuns(deps, checkouts, signal, deps.raceRuns.of(row)), signal);
  }

  /** Its own checks have made these runs already, unless they ran in its workspace or with hidden tests. */
  listNewTests() {
    this.newTests ??= this.findAllNewTests();
    return this.newTests;
  }

  private async findAllNewTests() {
    const found: NewTests[] = [];
    for (const { check, result } of (await assessTask(this.deps.db, this.task)).checks) {
      if (check.kind !== 'command' || !(runsTests(check) || result?.tests)) continue;
      // Hidden tests are the same for all, and their names must not be shown.
      const { hidden: _, ...open } = check;
      found.push(await this.findNewTestsOf(open));
    }
    return found.filter(({ tests }) => tests.length > 0);
  }

  private async findNewTestsOf(check: OwnedCheck): Promise<NewTests> {
    const { clean, signal } = this;
    const { trees } = this.deps.host;
    const commits = this.work.map(({ base }) => base);
    const baseline = await this.deps.baselines.get({ clean, check, commits, retries: false, signal });
    const own = await clean.run(check, filesOf(this.work));
    const work = await withFoundTests(trees, this.work, baseline.results, own.results);
    const edited = work.flatMap((part) => testEntriesOf(part).map(({ path }) => part.prefix + path));
    if (edited.length === 0) return { check, work, tests: [] };
    if (!own.results) this.problems.push(`${check.name}: no result could be read for each test. ${own.run.detail}`);

    const mixed = await Promise.all(work.map((part) => mixOf(trees, part, 'base', 'tree')));
    const tests = findNewTests({
      baseline: baseline.results,
      own: own.results,
      withoutChange: (await clean.run(check, mixed)).results,
      isEdited: (file) => edited.some((path) => `/${path}`.endsWith(`/${file}`)),
    });
    return { check, work, tests };
  }
}

/** The rival's code with the author's tests, in place of its own. */
function crossTrees(trees: Trees, author: PartWork[], rival: PartWork[]) {
  const cross = async (code: PartWork, index: number) => {
    const tests = author[index] ?? code;
    const paths = [...tests.entries, ...code.entries].map(({ path }) => path).filter(tests.isTest);
    return { head: code.base, tree: await trees.mix(code.store, code.tree, tests.tree, [...new Set(paths)]) };
  };
  return Promise.all(rival.map(cross));
}

/** Of the names that the failures miss, those that the author's change of the code has, and the rival's code lacks. */
async function findAuthorNames(trees: Trees, author: PartWork[], rival: PartWork[], { results }: Run) {
  const missing = new Set(results?.tests.flatMap(({ message }) => missingNameIn(message) ?? []));
  const sourcesOf = (part: PartWork | undefined) => part?.entries.filter(({ path }) => !part.isTest(path)) ?? [];
  async function isIn(work: PartWork[], name: string) {
    for (const [index, part] of work.entries()) {
      if (sourcesOf(part).some(({ path, isNew }) => isNew && path.split(/[/.]/).includes(name))) return true;
      const paths = [...sourcesOf(author[index]), ...sourcesOf(rival[index])].map(({ path }) => path);
      const word = `(^|[^[:alnum:]_])${name}([^[:alnum:]_]|$)`;
      if ((await trees.search(part.store, [part.tree], word, paths)).length > 0) return true;
    }
    return false;
  }
  const names = new Set<string>();
  for (const name of missing) if ((await isIn(author, name)) && !(await isIn(rival, name))) names.add(name);
  return names;
}

const listed = ({ name, message, ...test }: RivalTest): RivalTest => ({
  ...test,
  name: shortened(name, TEXT_CHARACTERS),
  message: message && shortened(message, TEXT_CHARACTERS),
});

/** The caller holds a job slot. */
export async function crossExamine(
  trees: Trees,
  author: Finisher,
  rival: Finisher,
): Promise<Pick<Examination, 'counts' | 'tests' | 'problem'>> {
  const tests: RivalTest[] = [];
  for (const { check, tests: newTests, work } of await author.listNewTests()) {
    const made = await rival.clean.run(check, await crossTrees(trees, work, rival.work));
    const authorNames = await findAuthorNames(trees, work, rival.work, made);
    tests.push(...judgeRival(newTests, { ...made, authorNames }).map((test) => ({ check: check.name, ...test })));
  }
  const countOf = (wanted: RivalResult) => tests.filter(({ result }) => result === wanted).length;
  return {
    counts: { passed: countOf('passed'), failed: countOf('failed'), unloaded: countOf('unloaded') },
    tests: tests
      .toSorted((a, b) => ORDER.indexOf(a.result) - ORDER.indexOf(b.result))
      .slice(0, limits.listedRivalTests)
      .map(listed),
    problem: author.problems.join('\n') || null,
  };
}
