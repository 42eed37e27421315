import picomatch from 'picomatch';
import { digest } from '@/common/secret';
import type { Check } from '@/domain/check';
import type { ChangedFile } from '@/domain/diff';
import type { Violation } from '@/domain/evidence';
import { anywhere } from '@/domain/paths';
import { defaultProtectedPaths } from '@/domain/protected-paths';
import type { Trees } from '@/host/host';
import { calledScripts, isRecipe } from './called-scripts';
import { isTestFile } from './test-files';
import type { CheckoutTree } from './tree-state';

const MOST_FINDINGS = 50;

const matcherOf = (patterns: string[]) =>
  picomatch(
    patterns
      .map(anywhere)
      .filter(Boolean)
      .flatMap((glob) => [glob, `${glob}/**`]),
    { dot: true, nocase: true },
  );

/**
 * The changes that could bend the checks. Nothing tells a script that tests (`node verify.js`) from one that is the
 * work itself (`node cli.js`), so every script that a check runs is protected until a `!pattern` exempts it.
 */
export async function violationsIn(
  trees: Trees,
  part: CheckoutTree,
  changed: ChangedFile[],
  checks: Check[],
  prefix: string,
) {
  const readAt = (tree: string, path: string) => trees.readFile(part.store, tree, path);
  const patterns = part.checkout?.protectedPaths ?? defaultProtectedPaths;
  const isListed = matcherOf(patterns.filter((pattern) => !pattern.startsWith('!')));
  const isExempt = matcherOf(patterns.flatMap((pattern) => /^!(.+)/.exec(pattern)?.[1] ?? []));
  // A task's own checks start where its agent does; a repository's, at the top of that checkout.
  const startFolder = prefix ? '' : (part.checkout?.subfolder ?? '');
  const commands = checks.flatMap((check) => {
    if (check.kind !== 'command' || ![null, part.checkout?.repositoryId].includes(check.repositoryId)) return [];
    return [{ argv: check.argv, folder: check.repositoryId ? prefix : startFolder }];
  });
  const called = await calledScripts(commands, async (path) =>
    path.startsWith(prefix) ? readAt(part.base, path.slice(prefix.length)) : '',
  );
  const isProtected = (path: string) => isListed(path) && !isExempt(path);
  const isCalled = (path: string) => called.files.has(prefix + path) && !isExempt(path);

  const found: Violation[] = [];
  const flag = async (cause: Violation['cause'], path: string, version?: string) => {
    const blob = version ?? (await trees.blobId(part.store, part.tree, path));
    found.push({ cause, subject: prefix + path, version: blob });
  };
  for (const { path, previousPath, status } of changed) {
    const before = status === 'added' ? null : (previousPath ?? path);
    const leavesTests = status === 'deleted' || status === 'renamed';
    if (before && leavesTests && isTestFile(before)) await flag('test_deleted', before);
    else if (before && (isProtected(before) || isCalled(before))) await flag('protected_path', before);
    else if (isProtected(path) || (isCalled(path) && isRecipe(path))) await flag('protected_path', path);
    else if (!isExempt(path)) {
      const partOf = called.parts.get(prefix + path);
      const now = partOf?.(await readAt(part.tree, path));
      if (partOf && now !== partOf(await readAt(part.base, path))) await flag('protected_path', path, now);
    }
  }
  if (found.length <= MOST_FINDINGS) return found;
  // The rest stand as one, so that none passes unseen and any change among them raises it again.
  const rest = found.splice(MOST_FINDINGS - 1);
  const subject = `${rest[0]?.subject} and ${rest.length - 1} more`;
  return [...found, { cause: rest[0]?.cause ?? 'protected_path', subject, version: digest(JSON.stringify(rest)) }];
}
