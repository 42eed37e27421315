import { basename } from 'node:path';
import type { Check } from '@/domain/check';
import type { ChangedFile } from '@/domain/diff';
import type { Change, Violation } from '@/domain/evidence';
import { changedFiles } from '@/host/git/changes';
import { baseTips } from '@/host/git/fork-point';
import { tryGit } from '@/host/git/git';
import { isTestFile } from './test-files';
import type { Site, TreeState } from './tree-state';
import { violationsIn } from './violations';

const LISTED = 50;

/** What the work changed, and which of that a person has to look at because it could bend the checks. */
export async function inspect({ sites }: TreeState, checks: Check[], { isSubtask = false } = {}) {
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
  checkout && (await tryGit(path, ['merge-base', base, ...(await baseTips(path, checkout.baseRef))])).stdout;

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
