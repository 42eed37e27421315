import { posix } from 'node:path';
import { quote } from 'shlex';
import type { Folder } from './folder';
import { checkIn, type Project } from './project';
import { type Pyproject, readPyproject, readSetupCfg } from './python-manifests';
import { pythonSetUp } from './python-set-up';

const MANIFEST = /^(pyproject\.toml|setup\.(py|cfg)|tox\.ini|\.?pytest\.(ini|toml)|requirements\.txt)$/;
const TEST_FILE = /(^|\/)(test_[^/]*|[^/]*_test)\.py$/;
const NOT_OURS = /(^|\/)(\.[^/]+|node_modules|vendor|third[_-]party|site-packages|venv|fixtures|testdata)\//;
const SETTINGS_FILES = ['pytest.ini', 'pyproject.toml', 'setup.cfg', 'tox.ini'];

/** What to give pytest so that it finds the tests, or null if there are none. `files` are the project's own. */
async function pytestArguments(folder: Folder, files: string[]) {
  if (files.some((file) => TEST_FILE.test(file))) return [];
  const settings = await Promise.all(SETTINGS_FILES.map((name) => folder.text(name)));
  if (settings.some((text) => /^\s*python_files\s*=|--doctest-modules/m.test(text))) return [];
  // pytest runs a file of any name that it is given.
  const single = files.filter((file) => /^(tests?\/)?tests?\.py$/.test(file));
  return single.length > 0 ? single : null;
}

/** The folders to import from, besides the project's own, which `python -m` adds. */
async function sourceFolders(folder: Folder, pyproject: Pyproject) {
  const setuptools = pyproject.tool?.setuptools;
  const named = [
    setuptools?.['package-dir']?.[''],
    ...(setuptools?.packages?.find?.where ?? []),
    (await readSetupCfg(folder)).sourceFolder,
    /package_dir\s*=\s*\{\s*["']{2}\s*:\s*["']([^"']+)/.exec(await folder.text('setup.py'))?.[1],
    folder.matching(/^src\//).length > 0 ? 'src' : undefined,
  ];
  return named.flatMap((path) => (path ? posix.join(path, '.') : [])).filter((path) => path !== '.');
}

async function describeProject(folder: Folder, files: string[], inner: Folder[]): Promise<Project> {
  const pyproject = await readPyproject(folder);
  const sources = await sourceFolders(folder, pyproject);
  for (const member of pyproject.tool?.uv?.workspace ? inner : []) {
    const [source = '.'] = await sourceFolders(member, await readPyproject(member));
    sources.push(posix.join(folder.pathTo(member), source));
  }
  // Whole paths, for tests that start Python in another folder. They come before any installed copy.
  const importPath = [...new Set(sources)].map((path) => `$PWD/${quote(path)}:`).join('');
  const testArguments = await pytestArguments(folder, files);
  const line = [
    ...(importPath ? [`PYTHONPATH=${importPath}$PYTHONPATH`] : []),
    'PYTHONDONTWRITEBYTECODE=1 .venv/bin/python -m pytest',
    ...(testArguments ?? []),
  ];
  return {
    ecosystem: 'python',
    folder,
    ...(await pythonSetUp(folder, pyproject)),
    checks: testArguments ? [checkIn(folder, 'pytest', line.join(' '))] : [],
  };
}

/** A project takes in the folders beneath it, unless all its tests are theirs and it is no workspace of them. */
export async function detectPython(top: Folder) {
  const withManifest = top.foldersWith(MANIFEST);
  const candidates = withManifest.some(({ path }) => path === '') ? withManifest : [top, ...withManifest];
  const projects: Project[] = [];
  for (const folder of candidates) {
    if (projects.some((project) => project.checks.length > 0 && project.folder.holds(folder))) continue;
    const inner = withManifest.filter((other) => folder.holds(other));
    const isWorkspace = (await readPyproject(folder)).tool?.uv?.workspace !== undefined;
    const elsewhere = isWorkspace ? [] : inner.map((other) => `${folder.pathTo(other)}/`);
    const files = folder
      .matching(/\.py$/)
      .filter((file) => !NOT_OURS.test(file) && !elsewhere.some((prefix) => file.startsWith(prefix)));
    const project = await describeProject(folder, files, inner);
    const isProject = withManifest.includes(folder) && (files.length > 0 || folder.has('pyproject.toml'));
    if (project.checks.length > 0 || isProject) projects.push(project);
  }
  return projects;
}
