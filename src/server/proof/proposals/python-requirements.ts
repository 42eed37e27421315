// Chooses what pip must install for a project's tests, leaving out the project itself.
import { posix } from 'node:path';
import { type Folder, folderOf } from './folder';
import {
  linesOfTox,
  listsOfPyproject,
  listsOfSetupPy,
  normalName,
  type Pyproject,
  type RequirementList,
  readSetupCfg,
  withoutComment,
} from './python-manifests';

const MAIN_FILES = [/^requirements\.txt$/i, /^requirements[/_-](base|common|main|prod|production)\.txt$/i];
const fileFor = (purpose: string) =>
  new RegExp(`^(requirements[/._-](${purpose})|(${purpose})[/._-]requirements)\\.txt$`, 'i');
const FOR_TESTS = 'tests?|testing|pytest';
const FOR_DEVELOPMENT = 'dev|develop|development';

const INCLUDED_FILE = /^(-r|--requirement|-c|--constraint)[\s=]*(.+)/;
/** `.`, `-e .` or `-e .[test]`. */
const THIS_FOLDER = /^(?:(?:-e|--editable)[\s=]*)?(?:file:)?\.{1,2}\/?(?:\[(.*)\])?$/;

export const isForTests = (name: string) => new RegExp(`^(${FOR_TESTS})$`, 'i').test(name);
export const isForDevelopment = (name: string) => new RegExp(`^(${FOR_DEVELOPMENT})$`, 'i').test(name);

/** pytest's plugins depend on it, but a line for one says nothing about its version, so they do not count. */
export const namesPytest = (lines: string[]) => lines.some((line) => /^pytest(?![\w.-])/i.test(line));

export interface Requirements {
  /** Requirements files that pip can be given as they are. */
  files: string[];
  /** Lists of pyproject.toml, by their keys, that the set-up can read as they are. */
  pyprojectLists: string[][];
  /** The rest, as lines of a requirements file. Unlike those above, they do not follow a task's changes. */
  lines: string[];
  /** pip then refuses to install anything without a hash in the same command. */
  hasHashes: boolean;
}

const linesIn = (text: string) => text.replaceAll('\\\n', ' ').split('\n').map(withoutComment).filter(Boolean);

/** The lines of a requirements file, with those of the files that it includes in their place. */
async function expand(folder: Folder, lines: string[], from = '', seen = new Set<string>()): Promise<string[]> {
  const expanded: string[] = [];
  for (const line of lines) {
    const [, flag, name] = INCLUDED_FILE.exec(line) ?? [];
    const path = name && posix.join(from, name);
    if (!path) expanded.push(line);
    else if (flag?.includes('-c')) expanded.push(`-c ${path}`);
    else if (!seen.has(path)) {
      seen.add(path);
      expanded.push(...(await expand(folder, linesIn(await folder.text(path)), folderOf(path), seen)));
    }
  }
  return expanded;
}

export async function findRequirements(folder: Folder, pyproject: Pyproject): Promise<Requirements> {
  const setupCfg = await readSetupCfg(folder);
  const lists = [...listsOfPyproject(pyproject), ...setupCfg.lists, ...(await listsOfSetupPy(folder))];
  const ownName = normalName(pyproject.project?.name ?? setupCfg.name ?? '');
  const found: Requirements = { files: [], pyprojectLists: [], lines: [], hasHashes: false };
  const everyLine: string[] = [];
  const added = new Set<RequirementList>();

  /** The extras that a line asks of the project itself, or null if it is about another package. */
  function ownExtrasIn(line: string) {
    const [, name = '', extras] = /^([\w.-]+)\s*\[(.*?)\]/.exec(line) ?? [];
    const asked = name && normalName(name) === ownName ? extras : THIS_FOLDER.exec(line)?.slice(1).join('');
    return asked?.split(',').map((extra) => extra.trim()) ?? null;
  }

  const listsNamed = (kind: RequirementList['kind'], names: string[]) =>
    lists.filter((list) => list.kind === kind && names.map(normalName).includes(normalName(list.name)));

  /** `keepAsItIs` takes the place of copying the lines, unless one of them would install the project itself. */
  async function addLines(given: string[], keepAsItIs?: () => void) {
    const lines = await expand(folder, given);
    const others = lines.filter((line) => ownExtrasIn(line) === null);
    everyLine.push(...others);
    if (keepAsItIs && others.length === lines.length) keepAsItIs();
    else found.lines.push(...others.map((line) => line.replace(/\s+--hash[=\s]\S+/g, '')));
    await addLists(
      listsNamed(
        'extra',
        lines.flatMap((line) => ownExtrasIn(line) ?? []),
      ),
    );
  }

  async function addLists(chosen: RequirementList[]) {
    for (const list of chosen) {
      if (added.has(list)) continue;
      added.add(list);
      const { keys, lines, includes = [] } = list;
      const isPlain = keys && includes.length === 0;
      await addLines(lines, isPlain ? () => found.pyprojectLists.push(keys) : undefined);
      await addLists(listsNamed('group', includes));
    }
  }

  async function addFiles(files: string[]) {
    for (const file of files) await addLines([`-r ${file}`], () => found.files.push(file));
  }

  /** Returns whether the project has anything for that purpose. */
  async function addFor(purpose: string, isFor: (name: string) => boolean) {
    const files = folder.matching(fileFor(purpose));
    const chosen = lists.filter(({ name }) => isFor(name));
    await addFiles(files);
    await addLists(chosen);
    return files.length + chosen.length > 0;
  }

  await addFiles(MAIN_FILES.flatMap((pattern) => folder.matching(pattern)).slice(0, 1));
  await addLists(lists.filter(({ kind }) => kind === 'main'));
  // What is for development also holds linters and documentation tools, so it is the last resort.
  if (!(await addFor(FOR_TESTS, isForTests))) {
    const ofTox = await linesOfTox(folder);
    if (ofTox.length > 0) await addLines(ofTox);
    else await addFor(FOR_DEVELOPMENT, isForDevelopment);
  }
  return {
    ...found,
    lines: [...new Set([...found.lines, ...(namesPytest(everyLine) ? [] : ['pytest'])])],
    hasHashes: everyLine.some((line) => line.includes('--hash')),
  };
}
