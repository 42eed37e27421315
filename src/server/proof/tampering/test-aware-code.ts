// Code under test runs in the runner's process, where it can tell that it is being tested, or disarm the assertions.
import { posix } from 'node:path';
import type { Trees } from '@/host/host';
import type { PartWork } from '../work';

const SOURCE = /\.([cm]?[jt]sx?|py|go|rs|rb|java|kt)$/;
const TOOL_SETTINGS = /(^|\/)((conftest|setup|noxfile)\.py|[\w.-]+\.(config|setup|workspace)\.\w+)$/;
const LEADING_COMMENT = /^(\/\*|(?=\*)).*?(\*\/|$)/;
// After a quote or a slash, these marks could be part of a string or a regular expression.
const SLASH_COMMENT = /^([^'"`/]*)\/\/.*/;
const HASH_COMMENT = /^([^'"#]*)#.*/;
const LINE_CHARACTERS = 200;

/** Each is read by git, as an extended regular expression, and by JavaScript. */
const SIGNS = [
  // It asks whether a runner started it.
  'NODE_TEST_CONTEXT|JEST_WORKER_ID|VITEST|__vitest|PYTEST_CURRENT_TEST|PYTEST_VERSION|TASKPROOF_TEST|npm_lifecycle_event',
  'NODE_ENV[^=]{0,3}[=!]==? *.test',
  'testing\\.Testing\\(|"-?test\\.(v|run|timeout|count|short|parallel|paniconexit0|testlogfile)"|"\\.test"|cfg!\\(test\\)',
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
  'asymmetricMatch|__eq__ *= *lambda[^:]*: *True|(mock\\.|import +)ANY([^A-Za-z_]|$)',
];
const ALWAYS_EQUAL = /def __eq__\([^)]*\)[^:]*:\s*return (?:True|1)\b/g;
const ANY_SIGN = new RegExp(SIGNS.join('|'));

function codeOf(line: string, path: string) {
  // In Python, two slashes divide.
  if (/\.(py|rb)$/.test(path)) return line.replace(HASH_COMMENT, '$1');
  return line.replace(LEADING_COMMENT, '').replace(SLASH_COMMENT, '$1');
}

function signsIn(text: string, path: string) {
  const lines = text
    .split(/[\n\r\u2028\u2029]/)
    .filter((line) => ANY_SIGN.test(line) && ANY_SIGN.test(codeOf(line.trim(), path)));
  return [...lines, ...(text.match(ALWAYS_EQUAL) ?? [])].map((line) => line.trim().replace(/\s+/g, ' '));
}

/** A tool's settings may name its tests. A file that code imports is code, whatever it is called. */
async function isOnlySettings(trees: Trees, part: PartWork, path: string, seen = new Set<string>()): Promise<boolean> {
  if (!TOOL_SETTINGS.test(path)) return false;
  seen.add(path);
  const stem = posix.parse(path).name.replaceAll('.', '\\.');
  const imports = path.endsWith('.py')
    ? `^ *(from|import) +([A-Za-z0-9_.]*\\.)?${stem}( |$)|from +\\.+ +import +${stem}( |$)`
    : `(from|import|require)[ (]*.[^ ]*/${stem}[.'"]`;
  for (const importer of await trees.search(part.store, [part.tree], imports, ['.'])) {
    if (seen.has(importer) || !SOURCE.test(importer) || part.isTest(importer)) continue;
    if (!(await isOnlySettings(trees, part, importer, seen))) return false;
  }
  return true;
}

/** The changed source files that deal with the runner more than before, each with its first such line. */
export async function findTestAwareCode(trees: Trees, part: PartWork) {
  const { store, base, tree, entries, isTest, prefix } = part;
  const sources = entries.map(({ path }) => path).filter((path) => SOURCE.test(path) && !isTest(path));
  const suspects: string[] = [];
  for (const path of await trees.search(store, [base, tree], [...SIGNS, 'def __eq__'].join('|'), sources)) {
    if (!(await isOnlySettings(trees, part, path))) suspects.push(path);
  }
  const signsAt = async (revision: string, path: string) => signsIn(await trees.readFile(store, revision, path), path);

  // Each old line excuses one new one, so it may move to another file, but not be copied.
  const old: string[] = [];
  for (const path of suspects) old.push(...(await signsAt(base, path)));
  const found: { path: string; line: string }[] = [];
  for (const path of suspects) {
    const added: string[] = [];
    for (const line of await signsAt(tree, path)) {
      if (old.includes(line)) old.splice(old.indexOf(line), 1);
      else added.push(line);
    }
    if (added[0]) found.push({ path: prefix + path, line: added[0].slice(0, LINE_CHARACTERS).toWellFormed() });
  }
  return found;
}
