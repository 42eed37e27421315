import { basename } from 'node:path';
import picomatch from 'picomatch';
import type { Check } from '@/domain/check';
import type { ChangedFile } from '@/domain/diff';
import type { Change, EvidenceBody } from '@/domain/evidence';
import { defaultProtectedPaths } from '@/domain/protected-paths';
import { changedFiles } from '../git/changes';
import { tryGit } from '../git/git';
import { anywhere } from '../workspaces/path-pattern';
import { calledScripts, isRecipe } from './called-scripts';
import type { Sight, Site } from './sight';
import { isTestFile } from './test-files';

const LISTED = 50;

export type Violation = Omit<Extract<EvidenceBody, { kind: 'finding' }>, 'kind'>;

/** What the work changed, and which of that a person has to look at because it could bend the checks. */
export async function inspect({ sites }: Sight, checks: Check[], { isSubtask = false } = {}) {
  const files: ChangedFile[] = [];
  const commits: Change['commits'] = [];
  const violations: Violation[] = [];
  for (const site of sites) {
    const prefix = sites.length > 1 ? `${basename(site.path)}/` : '';
    const changed = await changedFiles(site.store, { from: site.base, to: site.tree });
    files.push(...changed.map((file) => ({ ...file, path: prefix + file.path })));
    commits.push(...(await commitsOf(site)));
    // A subtask begins with its parent's work, which has passed no gate.
    const base = (isSubtask && (await branchPoint(site))) || site.base;
    const suspect = base === site.base ? changed : await changedFiles(site.store, { from: base, to: site.tree });
    violations.push(...(await violationsIn({ ...site, base }, suspect, checks, prefix)));
  }
  const sum = (side: 'added' | 'removed') => files.reduce((total, { lines }) => total + (lines?.[side] ?? 0), 0);
  const pathsOf = (some: ChangedFile[]) => some.slice(0, LISTED).map(({ path }) => path);
  const change: Change = {
    files: files.length,
    added: sum('added'),
    removed: sum('removed'),
    paths: pathsOf(files),
    changedTests: pathsOf(files.filter(({ status, path }) => status === 'modified' && isTestFile(path))),
    commits,
  };
  return { change, violations };
}

const branchPoint = async ({ checkout, path, base }: Site) =>
  checkout && (await tryGit(path, ['merge-base', '--end-of-options', checkout.baseRef, base])).stdout;

async function commitsOf({ checkout, path, base }: Site) {
  if (!checkout) return [];
  const { stdout } = await tryGit(path, [
    'log',
    `--max-count=${LISTED}`,
    '--no-show-signature',
    '--format=%H %s',
    `${base}..HEAD`,
  ]);
  return [...stdout.matchAll(/^(\w+) (.*)$/gm)].map(([, id = '', subject = '']) => ({
    id,
    subject: subject.slice(0, 200),
  }));
}

const readAt = async ({ store }: Site, tree: string, path: string) =>
  (await tryGit(store, ['cat-file', 'blob', `${tree}:${path}`])).stdout;

async function violationsIn(site: Site, changed: ChangedFile[], checks: Check[], prefix: string) {
  const patterns = site.checkout?.protectedPaths ?? defaultProtectedPaths;
  const isProtected = picomatch(
    patterns.map(anywhere).flatMap((glob) => [glob, `${glob}/**`]),
    { dot: true, nocase: true },
  );
  // A task's own checks start in the folder that holds all its checkouts; a repository's, in that checkout.
  const commands = checks.flatMap((check) => {
    if (check.kind !== 'command' || ![null, site.checkout?.repositoryId].includes(check.repositoryId)) return [];
    return [{ argv: check.argv, folder: check.repositoryId ? prefix : '' }];
  });
  const called = await calledScripts(commands, async (path) =>
    path.startsWith(prefix) ? readAt(site, site.base, path.slice(prefix.length)) : '',
  );
  const isCalled = (path: string) => called.files.has(prefix + path);

  const found: Violation[] = [];
  const flag = async (cause: Violation['cause'], path: string, version?: string) => {
    const blob =
      version ?? (await tryGit(site.store, ['rev-parse', '--verify', '--quiet', `${site.tree}:${path}`])).stdout;
    if (found.length < LISTED) found.push({ cause, subject: prefix + path, version: blob });
  };
  for (const { path, previousPath, status } of changed) {
    const before = status === 'added' ? null : (previousPath ?? path);
    const leavesTests = status === 'deleted' || status === 'renamed';
    if (before && leavesTests && isTestFile(before)) await flag('test_deleted', before);
    else if (before && (isProtected(before) || isCalled(before))) await flag('protected_path', before);
    else if (isProtected(path) || (isCalled(path) && isRecipe(path))) await flag('protected_path', path);
    else {
      const partOf = called.parts.get(prefix + path);
      const now = partOf?.(await readAt(site, site.tree, path));
      if (partOf && now !== partOf(await readAt(site, site.base, path))) await flag('protected_path', path, now);
    }
  }
  return found;
}
