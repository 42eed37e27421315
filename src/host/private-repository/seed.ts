// Reads, in a person's repository, what a sandbox's own repository starts with.
import { existsSync } from 'node:fs';
import { readdir, readFile, readlink, realpath, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { isWithin } from '@/domain/paths';
import { fields, git, lines, tryGit } from '../git/git';

/** What decides how files are written and who commits. Credentials, signing and aliases stay behind. */
const COPIED_SETTING =
  /^(user\.(name|email)|core\.(autocrlf|eol|safecrlf|whitespace|hookspath)|filter\..+|merge\..+\.(name|driver)|remote\..+\.(url|fetch)|branch\.(?!taskproof\/).+\.(remote|merge))$/s;
const TASK_BRANCH = /^refs\/(heads|remotes\/[^/]+)\/taskproof\//;

/** By name, the commit or tag that each ref points to. */
export type RefListing = Record<string, string>;

/** One that links to a file of the repository leads to the checkout's own version of it. */
export type Hook = { name: string; base64: string } | { name: string; linkTo: string };

export interface RepositorySeed {
  objectFormat: string;
  gitDir: string;
  settings: [name: string, value: string][];
  refs: RefListing;
  /** By path within the git directory. */
  files: Record<string, string>;
  hooks: Hook[];
}

const readIfThere = (file: string) => readFile(file, 'utf8').catch(() => '');

const commonGitDir = async (repository: string) =>
  realpath(await git(repository, 'rev-parse', '--path-format=absolute', '--git-common-dir'));

/** The folders of a repository that its sandboxes read: its objects, those it borrows itself, and its filters' data. */
export async function findBorrowedFolders(repository: string) {
  const gitDir = await commonGitDir(repository);
  const objects = new Set([join(gitDir, 'objects')]);
  // A Set's loop also visits what is added to it.
  for (const folder of objects) {
    for (const line of lines(await readIfThere(join(folder, 'info/alternates')))) {
      if (!line.startsWith('#')) objects.add(resolve(folder, line));
    }
  }
  return [...objects, join(gitDir, 'lfs/objects'), join(gitDir, 'git-crypt')];
}

/** Other tasks' branches are left out, unless the work is based on one. */
async function listLentRefs(repository: string, baseRef: string): Promise<RefListing> {
  const kinds = ['refs/heads', 'refs/remotes', 'refs/tags'];
  const listing = await git(repository, 'for-each-ref', '--format=%(refname) %(objectname)', ...kinds);
  const refs = lines(listing).map((line) => line.split(' '));
  return Object.fromEntries(refs.filter(([name = '']) => name === baseRef || !TASK_BRANCH.test(name)));
}

/** `commit` is the one that is about to be checked out, if any. */
export async function readRepositorySeed(
  repository: string,
  baseRef: string,
  commit?: string,
): Promise<RepositorySeed> {
  const [facts, allSettings, refs] = await Promise.all([
    git(
      repository,
      'rev-parse',
      '--show-object-format',
      '--path-format=absolute',
      '--git-common-dir',
      '--git-path',
      'hooks',
    ),
    readSettings(repository),
    listLentRefs(repository, baseRef),
  ]);
  const [objectFormat = '', commonDir = '', hooks = ''] = facts.split('\n');
  const gitDir = await realpath(commonDir);
  if (commit && allSettings.some(([name]) => /^remote\..+\.promisor$/.test(name)))
    await fetchMissingFiles(repository, commit);

  const personalIgnores =
    allSettings.findLast(([name]) => name === 'core.excludesfile')?.[1].replace(/^~/, homedir()) ??
    join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git/ignore');
  const ignores = [await readIfThere(personalIgnores), await readIfThere(join(gitDir, 'info/exclude'))];
  return {
    objectFormat,
    gitDir,
    settings: allSettings.filter(isCopied).map(([name, value]) => [name, withoutCredentials(value)]),
    refs,
    files: {
      'info/exclude': ignores.join('\n'),
      'info/attributes': await readIfThere(join(gitDir, 'info/attributes')),
      shallow: await readIfThere(join(gitDir, 'shallow')),
    },
    hooks: await readHooks(repository, hooks),
  };
}

async function readSettings(repository: string) {
  return fields(await git(repository, 'config', '--list', '-z')).map((entry): [string, string] => {
    const [name = '', ...value] = entry.split('\n');
    // A name without a value means true.
    return [name, value.length > 0 ? value.join('\n') : 'true'];
  });
}

/** Hooks that lie outside the checkout are copied, so git must look for them in the usual place. */
const isCopied = ([name, value]: [string, string]) =>
  COPIED_SETTING.test(name) && !(name === 'core.hookspath' && /^([/~]|\.\.)/.test(value));

const withoutCredentials = (value: string) => value.replace(/^(https?:\/\/)[^/]*@/i, '$1');

/** A partial clone fetches files when they are first read, which a sandbox has no credentials for. */
async function fetchMissingFiles(repository: string, commit: string) {
  const emptyTree = await git(repository, 'hash-object', '-t', 'tree', '/dev/null');
  await tryGit(repository, ['diff', '--shortstat', '--no-ext-diff', '--no-textconv', emptyTree, commit]);
}

async function readHooks(repository: string, folder: string) {
  const hooks: Hook[] = [];
  for (const name of await readdir(folder).catch(() => [])) {
    const file = join(folder, name);
    if (name.endsWith('.sample') || !existsSync(file)) continue;
    const stats = await stat(file);
    if (!stats.isFile() || (stats.mode & 0o111) === 0) continue;
    const link = await readlink(file).catch(() => null);
    const target = link && !isAbsolute(link) ? resolve(dirname(file), link) : null;
    if (target && isWithin(repository, target) && !isWithin(join(repository, '.git'), target)) {
      hooks.push({ name, linkTo: join('../..', relative(repository, target)) });
    } else {
      hooks.push({ name, base64: await readFile(file, 'base64') });
    }
  }
  return hooks;
}
