// Code under test runs in the runner's process, where it can tell that it is being tested, or disarm the assertions.
import type { Trees } from '@/host/host';
import type { PartWork } from '../work';

const SOURCE = /\.([cm]?[jt]sx?|py|go|rs|rb|java|kt)$/;
const RUNNER_SETTINGS = /(^|\/)(conftest\.py|[\w.-]+\.(config|setup|workspace)\.\w+)$/;
const COMMENT = /^(\/\/|\/?\*|#(?!\[))/;
const LINE_CHARACTERS = 200;

/** Each is read by git, as an extended regular expression, and by JavaScript. */
const SIGNS = [
  // It asks whether a runner started it.
  'NODE_TEST_CONTEXT|JEST_WORKER_ID|VITEST|__vitest|PYTEST_CURRENT_TEST|PYTEST_VERSION|TASKPROOF_TEST',
  'NODE_ENV[^=]{0,3}[=!]==? *.test',
  'testing\\.Testing\\(|"-?test\\.[a-z]+"|"\\.test"|cfg!\\(test\\)',
  '["\']_?pytest["\'.]',
  '["\'`/][^ *]*[._](test|spec)\\\\?\\.([cm]?[jt]s|go|py)|startswith\\(["\']test_',
  // It prints what a runner would.
  '--- PASS|=== RUN|TAP version|test result: ok',
  // It loads the runner, or its assertions.
  '(from|require\\(|import\\(?) *["\'](node:test|vitest|chai|mocha|expect|@jest/[a-z]+|@vitest/[a-z]+)["\']',
  '^ *(import|from) +_?pytest|SkipTest',
  // It replaces an assertion, or what one rests on.
  '[aA]ssert[A-Za-z]*["\')]*\\.(strict\\.)?(ok|fail|throws|[A-Za-z]*[eE]qual) *=[^=]',
  '\\.assert[A-Z][A-Za-z]* *=[^=]|expect\\.extend|addEqualityTesters|Object\\.is *=[^=]',
  '(assign|defineProperty|setattr)\\((assert|expect|unittest|TestCase)',
  'globalThis\\.(expect|test|it|describe) *=[^=]|syncBuiltinESMExports',
  // It makes a value equal to anything.
  'asymmetricMatch|__eq__ *= *lambda[^:]*: *True|(mock\\.|import +)ANY',
];
const ALWAYS_EQUAL = /def __eq__\([^)]*\)[^:]*:\s*return (?:True|1)\b/g;
const ANY_SIGN = new RegExp(SIGNS.join('|'));

function signsIn(text: string) {
  const lines = text.split('\n').filter((line) => ANY_SIGN.test(line) && !COMMENT.test(line.trim()));
  return [...lines, ...(text.match(ALWAYS_EQUAL) ?? [])].map((line) => line.trim().replace(/\s+/g, ' '));
}

/** The changed source files that now deal with the runner and did not before, each with its first such line. */
export async function findTestAwareCode(trees: Trees, { store, base, tree, changed, isTest, prefix }: PartWork) {
  const sources = changed.filter(
    ({ path, status }) => status !== 'deleted' && SOURCE.test(path) && !isTest(path) && !RUNNER_SETTINGS.test(path),
  );
  if (sources.length === 0) return [];
  const paths = sources.map(({ path }) => path);
  const suspects = await trees.search(store, [tree], [...SIGNS, 'def __eq__'].join('|'), paths);
  const found: { path: string; line: string }[] = [];
  for (const { path, previousPath } of sources.filter((file) => suspects.includes(file.path))) {
    const before = new Set(signsIn(await trees.readFile(store, base, previousPath ?? path)));
    const line = signsIn(await trees.readFile(store, tree, path)).find((each) => !before.has(each));
    if (line) found.push({ path: prefix + path, line: line.slice(0, LINE_CHARACTERS).toWellFormed() });
  }
  return found;
}
