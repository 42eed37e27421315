// Tests that lie inside source files cannot be run apart from the code, so only their text can be compared.
import type { Trees } from '@/host/host';
import type { PartWork } from '../work';

const MAY_HOLD_TESTS = /\.(rs|zig|[cm]?[jt]sx?)$/;
const START = '#\\[(cfg\\(test\\)|test)\\]|import\\.meta\\.vitest|^test "';

export const INLINE_TESTS_EDITED = 'Tests inside it were edited, and cannot be run as they were.';

export async function findInlineTests(
  trees: Trees,
  { store, base, tree, entries, isTest }: Pick<PartWork, 'store' | 'base' | 'tree' | 'entries' | 'isTest'>,
): Promise<string[]> {
  const sources = entries.map(({ path }) => path).filter((path) => MAY_HOLD_TESTS.test(path) && !isTest(path));
  return sources.length > 0 ? trees.search(store, [base, tree], START, sources) : [];
}

/** By convention the tests end the file. */
function testLinesOf(text: string) {
  const start = text.search(new RegExp(START, 'm'));
  return start < 0
    ? []
    : text
        .slice(start)
        .split('\n')
        .map((line) => line.trim());
}

/** Whether a line of the tests is gone. Adding tests loses none. */
export function editsInlineTests(before: string, after: string) {
  const kept = new Set(testLinesOf(after));
  return testLinesOf(before).some((line) => !kept.has(line));
}

/** A prompt, and the lines up to the next prompt, empty line or end of the docstring. */
const DOCTEST = /^[ \t]*>>>.*(?:\r?\n(?![ \t]*(?:>>>|"""|'''|```|\r?$)).*)*/gm;

const doctestsOf = (text: string) => (text.match(DOCTEST) ?? []).map((example) => example.replace(/\s+/g, ' ').trim());

/** Whether an example is gone, or expects something else. */
export function editsDoctests(before: string, after: string) {
  const kept = new Set(doctestsOf(after));
  return doctestsOf(before).some((example) => !kept.has(example));
}
