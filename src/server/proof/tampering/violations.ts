import { posix } from 'node:path';
import { digest } from '@/common/secret';
import { type Check, runsTests } from '@/domain/check';
import type { ChangedFile } from '@/domain/diff';
import type { Violation } from '@/domain/evidence';
import { defaultProtectedPaths, toolPaths } from '@/domain/protected-paths';
import type { Trees } from '@/host/host';
import { pathMatcher } from '../path-matcher';
import type { PartWork } from '../work';
import { calledScripts, isRecipe } from './called-scripts';
import { editsInlineTests, INLINE_TESTS_EDITED } from './inline-tests';
import { changesOnlyFixtures, runnerSettingsOf } from './runner-settings';

const MOST_FINDINGS = 50;
/** Patterns do not match across a line break, and a name that is not UTF-8 cannot be given back to git. */
const ODD_NAME = /[\n\r\u2028\u2029\uFFFD]/;

/** The commands whose result counts for this checkout: its checks, and the set-up that they run on. */
function commandsOf({ checkout, prefix }: PartWork, checks: Check[]) {
  // A task's own checks start where its agent does; a repository's, at the top of that checkout.
  const startFolder = prefix ? '' : (checkout?.subfolder ?? '');
  const commands = checks.flatMap((check) => {
    if (check.kind !== 'command' || ![null, checkout?.repositoryId].includes(check.repositoryId)) return [];
    return [{ argv: check.argv, folder: check.repositoryId ? prefix : startFolder }];
  });
  const setUp = checkout?.setupCommand ? [{ argv: ['sh', '-c', checkout.setupCommand], folder: prefix }] : [];
  return commands.length > 0 ? [...commands, ...setUp] : [];
}

/**
 * The changes that could bend the checks. Nothing tells a script that tests (`node verify.js`) from one that is the
 * work itself (`node cli.js`), so every script that a check runs is protected until a `!pattern` exempts it.
 */
export async function violationsIn(trees: Trees, part: PartWork, checks: Check[]) {
  const { store, base, tree, prefix, changed, entries, isTest } = part;
  const readAt = (revision: string, path: string) => trees.readFile(store, revision, path);
  const commands = commandsOf(part, checks);
  const hasCommands = commands.length > 0;
  const patterns = [...(part.checkout?.protectedPaths ?? defaultProtectedPaths), ...(hasCommands ? toolPaths : [])];
  const { matches: isProtected, isExempt } = pathMatcher(patterns, { ignoresCase: true });
  const manifests = entries
    .filter(({ path, isNew }) => !isNew && posix.basename(path) === 'package.json')
    .map(({ path }) => prefix + path);
  const called = await calledScripts(
    commands,
    async (path) => (path.startsWith(prefix) ? readAt(base, path.slice(prefix.length)) : ''),
    manifests,
  );
  const withTests = hasCommands ? part.inlineTests : [];
  const isCalled = (path: string) => called.files.has(prefix + path) && !isExempt(path);
  const entryAt = new Map(entries.map((entry) => [entry.path, entry]));

  const found: Violation[] = [];
  const flag = (cause: Violation['cause'], path: string, facts: { version?: string; detail?: string } = {}) =>
    found.push({ cause, subject: prefix + path, version: entryAt.get(path)?.id ?? '', ...facts });

  /** For a file that is not protected as a whole. */
  async function inspectContent(path: string, before: string) {
    const parts = [called.parts.get(prefix + path), hasCommands && runnerSettingsOf(path)].filter((each) => !!each);
    const isLink = hasCommands && entryAt.get(path)?.kind === 'link';
    if (parts.length === 0 && !isLink && !withTests.includes(before)) return;
    const [old, now] = await Promise.all([readAt(base, before), readAt(tree, path)]);
    const edited = parts.filter((partOf) => partOf(now) !== partOf(old));
    if (edited.length > 0) {
      flag('protected_path', path, { version: edited.map((partOf) => partOf(now)).join() });
    } else if (isLink && (now.startsWith('/') || posix.join(posix.dirname(path), now).startsWith('../'))) {
      flag('protected_path', path, { detail: 'It is a link that leads out of the repository.' });
    } else if (withTests.includes(before) && editsInlineTests(old, now)) {
      flag('protected_path', path, { detail: INLINE_TESTS_EDITED });
    }
  }

  const isFixtureEdit = async (path: string, status: ChangedFile['status']) =>
    (status === 'added' || status === 'modified') &&
    part.checkout !== null &&
    isProtected(path) &&
    isTest(path) &&
    checks.some(runsTests) &&
    changesOnlyFixtures(path, await readAt(base, path), await readAt(tree, path));

  for (const { path, previousPath, status } of changed) {
    const before = status === 'added' ? null : (previousPath ?? path);
    const leavesTests = status === 'deleted' || status === 'renamed';
    // A run that still finds the tests closes this finding, so it must not stand in for one about protection.
    if (before && leavesTests && isTest(before) && !isProtected(before) && !isCalled(before)) {
      flag('test_deleted', before);
    }
    if (hasCommands && ODD_NAME.test(path)) {
      flag('protected_path', path, {
        detail: 'Its name has a line break or is not UTF-8, so it could be a test unseen.',
      });
      continue;
    }
    if (await isFixtureEdit(path, status)) continue;
    if (before && (isProtected(before) || isCalled(before))) flag('protected_path', before);
    else if (isProtected(path) || (isCalled(path) && isRecipe(path))) flag('protected_path', path);
    else if (!isExempt(path)) await inspectContent(path, before ?? path);
  }
  if (found.length <= MOST_FINDINGS) return found;
  // The rest stand as one, so that none passes unseen and any change among them raises it again.
  const rest = found.splice(MOST_FINDINGS - 1);
  const subject = `${rest[0]?.subject} and ${rest.length - 1} more`;
  return [...found, { cause: rest[0]?.cause ?? 'protected_path', subject, version: digest(JSON.stringify(rest)) }];
}
