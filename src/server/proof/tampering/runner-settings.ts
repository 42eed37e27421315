// Files that people edit every day, of which one part decides how the tests run or what the set-up executes.
import { posix } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { z } from 'zod';

/** npm, pnpm, yarn and bun run these when they install. */
export const INSTALL_SCRIPTS = [
  'preinstall',
  'install',
  'postinstall',
  'prepublish',
  'preprepare',
  'prepare',
  'postprepare',
];

const TEST_TOOL =
  /(^|[/>])(@?(vitest|jest)\b|(mocha|chai|expect|assert|ava|tape?|node|tsx|ts-node|ts-jest|babel-jest)$)/;
/** Anything but a version from the registry: a folder, an address, or another package under this name. */
const ELSEWHERE = /^(?!(workspace|catalog):).*[:/]|^\./;
/** Nobody can read what is in one, and it may have an install script, or a program called `node`. */
const ARCHIVE = /\.(tgz|tar(\.gz)?)$/;
const DEPENDENCY_LISTS = ['dependencies', 'devDependencies', 'optionalDependencies', 'overrides', 'resolutions'];

const table = z.record(z.string(), z.unknown()).catch({});

function parsed(parse: (text: string) => unknown, text: string) {
  try {
    return table.parse(parse(text.trim()));
  } catch {
    return {};
  }
}

const at = (top: unknown, ...keys: string[]) => keys.reduce((value, key) => table.parse(value)[key], top);
const entriesAt = (top: unknown, ...keys: string[]) => Object.entries(table.parse(at(top, ...keys)));
const linesWith = (pattern: RegExp) => (text: string) =>
  text.split('\n').flatMap((line) => (pattern.test(line) ? line.trim() : []));

function packageJson(text: string) {
  const manifest = parsed(JSON.parse, text);
  const dependencies = [...DEPENDENCY_LISTS.map((list) => [list]), ['pnpm', 'overrides']].flatMap((keys) =>
    entriesAt(manifest, ...keys),
  );
  return [
    ...entriesAt(manifest, 'scripts').filter(([name]) => INSTALL_SCRIPTS.includes(name)),
    ...dependencies.filter(([name, source]) => TEST_TOOL.test(name) && ELSEWHERE.test(String(source))),
    ...dependencies.filter(([, source]) => ARCHIVE.test(String(source))),
    ...entriesAt(manifest, 'bin').filter(([name]) => TEST_TOOL.test(name)),
    ...(TEST_TOOL.test(String(manifest.name)) ? [manifest.name] : []),
  ];
}

/** `npm ci` takes a package from wherever the lock file says, whatever the manifest asks for. */
function packageLock(text: string) {
  return entriesAt(parsed(JSON.parse, text), 'packages').flatMap(([path, entry]) => {
    const source = String(at(entry, 'resolved') ?? '');
    const name = path.split('node_modules/').at(-1) ?? '';
    const isLocalArchive = source.startsWith('file:') && ARCHIVE.test(source);
    const isOtherTool = TEST_TOOL.test(name) && /^(file|git|http)/.test(source) && !source.includes(`/${name}/-/`);
    return isLocalArchive || isOtherTool ? [[path, source, at(entry, 'integrity')]] : [];
  });
}

function pyproject(text: string) {
  const project = parsed(parseToml, text);
  const settings = [...entriesAt(project, 'tool', 'pytest'), ...entriesAt(project, 'tool', 'pytest', 'ini_options')];
  // To register a marker selects no test.
  const deciding = settings.filter(([key]) => key !== 'ini_options' && key !== 'markers');
  return [...deciding, ...entriesAt(project, 'project', 'entry-points', 'pytest11')];
}

/** Plugins, aliases and imports reach the tests too, so all counts but the blocks that vitest does not read. */
function viteConfig(text: string) {
  const withoutOthers = text.replace(/\b(build|server|preview)\s*:\s*\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\},?/g, '');
  return /\btest\b/.test(text) ? [withoutOthers.replace(/[\s,]/g, '')] : [];
}

const PYTEST_HOOKS = linesWith(/\bpytest_\w+|collect_ignore|autouse/);

/** Fixtures are tests' own code, which the run of the old tests puts back. Hooks decide which tests run. */
export const changesOnlyFixtures = (path: string, before: string, after: string) =>
  posix.basename(path) === 'conftest.py' &&
  /^@(pytest\.)?fixture\b/m.test(after) &&
  PYTEST_HOOKS(before).join() === PYTEST_HOOKS(after).join();

const PARTS: [name: RegExp, partOf: (text: string) => unknown[]][] = [
  [/^package\.json$/, packageJson],
  [/^(package-lock|npm-shrinkwrap)\.json$/, packageLock],
  [/^pyproject\.toml$/, pyproject],
  [/^setup\.cfg$/, (text) => linesWith(/\S/)(/^\[tool:pytest\][\s\S]*?(?=^\[|$(?![\s\S]))/m.exec(text)?.[0] ?? '')],
  [/^setup\.py$/, linesWith(/^\s*(import|from) |cmdclass|pytest11|\b(exec|system|subprocess|write\w*)\b/)],
  [/^vite\.config\.\w+$/, viteConfig],
  [/^go\.(mod|work)$/, linesWith(/(testify|go-cmp|gomega|ginkgo|gotest).*=>/)],
];

/** Gives that part of such a file, as text that is the same however the file was saved. Undefined for any other file. */
export function runnerSettingsOf(path: string) {
  const partOf = PARTS.find(([name]) => name.test(posix.basename(path)))?.[1];
  return partOf && ((text: string) => JSON.stringify(partOf(text.replace(/^\uFEFF/, ''))));
}
