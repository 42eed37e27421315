// Runs one entrant's new tests on another's code.
import { limits } from '@/domain/limits';
import { missingNameIn } from '@/domain/missing-name';
import type { Examination, RivalResult, RivalTest } from '@/domain/race';
import { judgeRival, judgeWholeRun } from '@/domain/rival-tests';
import { shortened } from '@/domain/storable';
import type { Trees } from '@/host/host';
import { isLasting, type Run } from '../proof/four-runs/clean-runs';
import type { PartWork } from '../proof/work';
import { type FinishedEntrant, isFileAt, type NewTests } from './finished-entrant';

const TEXT_CHARACTERS = 300;
const ORDER: RivalResult[] = ['failed', 'passed', 'unloaded'];

/** The rival's code with the author's tests in place of its own, except for the files in `leftOut`. */
function crossTrees(trees: Trees, author: PartWork[], rival: PartWork[], leftOut: string[]) {
  const cross = async (code: PartWork, index: number) => {
    const tests = author[index] ?? code;
    const paths = [...tests.entries, ...code.entries]
      .map(({ path }) => path)
      .filter((path) => tests.isTest(path) && !leftOut.some((file) => isFileAt(tests.prefix + path, file)));
    return { head: code.base, tree: await trees.mix(code.store, code.tree, tests.tree, [...new Set(paths)]) };
  };
  return Promise.all(rival.map(cross));
}

/** Of the names that the run misses, those that the author's change of the code has, and the rival's code lacks. */
async function findAuthorNames(trees: Trees, author: PartWork[], rival: PartWork[], { results, output }: Run) {
  const messages = [output, ...(results?.tests.map(({ message }) => message) ?? [])];
  const missing = new Set(messages.flatMap((message) => missingNameIn(message) ?? []));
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

async function runOn(trees: Trees, rival: FinishedEntrant, { check, work, files, tests }: NewTests) {
  async function run(leftOut: string[]) {
    const made = await rival.clean.run(check, await crossTrees(trees, work, rival.work, leftOut));
    if (!isLasting(made.run)) throw new Error(`${check.name}: ${made.run.detail}`);
    const authorNames = await findAuthorNames(trees, work, rival.work, made);
    return { ...made, authorNames, description: rival.task.prompt };
  }
  const first = await run([]);
  if (!tests) return [{ file: null, name: files.join(', '), ...judgeWholeRun(first) }];

  // pytest runs nothing if one file cannot load, and that file must not hide what the others say.
  const unloaded = first.results?.tests.length === 0 ? first.results.unloaded.map(({ file }) => file) : [];
  const heldUp = unloaded.length > 0 ? tests.filter(({ file }) => file !== null && !unloaded.includes(file)) : [];
  if (heldUp.length === 0) return judgeRival(tests, first);
  const others = tests.filter((test) => !heldUp.includes(test));
  return [...judgeRival(others, first), ...judgeRival(heldUp, await run(unloaded))];
}

const listed = ({ name, message, ...test }: RivalTest): RivalTest => ({
  ...test,
  name: shortened(name, TEXT_CHARACTERS),
  message: message && shortened(message, TEXT_CHARACTERS),
});

/** Fails if a run could not be made. The caller holds a job slot. */
export async function crossExamine(
  trees: Trees,
  author: FinishedEntrant,
  rival: FinishedEntrant,
): Promise<Pick<Examination, 'counts' | 'tests'>> {
  const tests: RivalTest[] = [];
  for (const newTests of await author.listNewTests()) {
    tests.push(...(await runOn(trees, rival, newTests)).map((test) => ({ check: newTests.check.name, ...test })));
  }
  const countOf = (wanted: RivalResult) => tests.filter(({ result }) => result === wanted).length;
  return {
    counts: { passed: countOf('passed'), failed: countOf('failed'), unloaded: countOf('unloaded') },
    tests: tests
      .toSorted((a, b) => ORDER.indexOf(a.result) - ORDER.indexOf(b.result))
      .slice(0, limits.listedRivalTests)
      .map(listed),
  };
}
