// Each of these makes .venv with a project's dependencies. The project itself is not installed: the check imports it
// from the checkout, and the set-up reads no source file.
import { join } from 'shlex';
import type { Folder } from './folder';
import { hideFolders, leavingNoLock, wouldAddLock } from './project';
import { listsOfPyproject, type Pyproject } from './python-manifests';
import { findRequirements, isForDevelopment, isForTests, namesPytest, type Requirements } from './python-requirements';

const LISTED = '.venv/requirements.txt';

/** With -I, no file of the checkout can stand in for a module of Python's. */
const MAKE_VENV = 'python3 -I -m venv';

/** The extras that tests need, which neither uv nor Poetry installs unasked. */
function testExtras(pyproject: Pyproject) {
  const extras = listsOfPyproject(pyproject).filter(({ kind }) => kind === 'extra');
  const names = [...extras.map(({ name }) => name), ...Object.keys(pyproject.tool?.poetry?.extras ?? {})];
  const forTests = names.filter(isForTests);
  return forTests.length > 0 ? forTests : names.filter(isForDevelopment);
}

function testGroups(pyproject: Pyproject) {
  const listing = listsOfPyproject(pyproject).filter(({ kind, lines }) => kind === 'group' && namesPytest(lines));
  const names = [...Object.keys(pyproject['dependency-groups']), ...Object.keys(pyproject.tool?.poetry?.group ?? {})];
  const forTests = names.filter(isForTests);
  return forTests.length > 0 ? forTests : listing.slice(0, 1).map(({ name }) => name);
}

const flagged = (flag: string, values: string[]) => values.flatMap((value) => [flag, value]);

const locksPytest = async (folder: Folder, lock: string) => /^name = "pytest"$/m.test(await folder.text(lock));

/** uv and Poetry put a .gitignore in the .venv that they make. */
async function withUv(folder: Folder, pyproject: Pyproject) {
  const sync = [
    ...['uv', 'sync', '--frozen', '--no-install-workspace'],
    ...(pyproject.tool?.uv?.workspace ? ['--all-packages'] : []),
    ...flagged('--extra', testExtras(pyproject)),
    ...flagged('--group', testGroups(pyproject)),
  ];
  return [join(sync), ...((await locksPytest(folder, 'uv.lock')) ? [] : ['uv pip install pytest'])];
}

async function withPoetry(folder: Folder, pyproject: Pyproject) {
  const install = join([
    ...['poetry', 'install', '--no-root', '--no-interaction'],
    ...flagged('--extras', testExtras(pyproject)),
    ...flagged('--with', testGroups(pyproject)),
  ]);
  const line = `POETRY_VIRTUALENVS_CREATE=true POETRY_VIRTUALENVS_IN_PROJECT=true ${install}`;
  const hasPytest =
    (await locksPytest(folder, 'poetry.lock')) || /^\s*pytest\s*=/m.test(await folder.text('pyproject.toml'));
  return [
    (await wouldAddLock(folder, 'poetry.lock')) ? leavingNoLock('poetry.lock', line) : line,
    ...(hasPytest ? [] : ['.venv/bin/pip install pytest']),
  ];
}

/** pip cannot install a project's dependencies without the project, so they are read out for it. */
function listFromPyproject(lists: string[][]) {
  const lookUp = (keys: string[]) =>
    keys.map((key, index) => `.get(${JSON.stringify(key)}, ${index === keys.length - 1 ? '[]' : '{}'})`).join('');
  const script = [
    'try: import tomllib',
    'except ImportError: from pip._vendor import tomli as tomllib',
    'toml = tomllib.load(open("pyproject.toml", "rb"))',
    ...lists.map((keys) => `print(*toml${lookUp(keys)}, sep="\\n")`),
  ];
  return `${join(['.venv/bin/python', '-I', '-c', script.join('\n')])} > ${LISTED}`;
}

/** A line such as `-c constraints.txt` is an option and its value. */
const argumentsOf = (line: string) => /^(--?[a-z-]+)\s+(.+)/.exec(line)?.slice(1) ?? [line];

function pipInstall({ files, pyprojectLists, lines, hasHashes }: Requirements, options: string[]) {
  const others = [...(pyprojectLists.length > 0 ? ['-r', LISTED] : []), ...lines.flatMap(argumentsOf)];
  const ofFiles = files.map((file) => ['-r', file]);
  const commands = hasHashes ? [...ofFiles, others] : [[...ofFiles.flat(), ...others]];
  return commands
    .filter((words) => words.length > 0)
    .map((words) => join(['.venv/bin/pip', 'install', ...options, ...words]))
    .join(' && ');
}

async function withPip(folder: Folder, pyproject: Pyproject) {
  const requirements = await findRequirements(folder, pyproject);
  // The system's packages are let in only if the index cannot be reached, and count only if they meet every need.
  const offline = `${MAKE_VENV} --system-site-packages --without-pip .venv && ${pipInstall(requirements, ['--no-index'])}`;
  return [
    ...(await hideFolders(folder, ['.venv'])),
    `${MAKE_VENV} .venv`,
    ...(requirements.pyprojectLists.length > 0 ? [listFromPyproject(requirements.pyprojectLists)] : []),
    `(${pipInstall(requirements, [])} ||\n  (${offline}))`,
  ];
}

export async function pythonSetUp(folder: Folder, pyproject: Pyproject) {
  if (folder.has('uv.lock')) return { tool: 'uv', setUp: await withUv(folder, pyproject) };
  if (folder.has('poetry.lock') || pyproject.tool?.poetry) {
    return { tool: 'Poetry', setUp: await withPoetry(folder, pyproject) };
  }
  return { tool: 'pip', setUp: await withPip(folder, pyproject) };
}
