// Gives a new checkout ignored files of a person's own, such as `.env`. Each function returns lines for the set-up log.
import { existsSync } from 'node:fs';
import { cp, lstat, mkdir, realpath, rm, symlink } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { messageOf } from '@/domain/error';
import { limits, megabytes } from '@/domain/limits';
import { ignorePatternAsGlob, isWithin } from '@/domain/paths';
import { isTrackedFile } from '../files/plain-files';
import { ignoredEntries } from '../git/changes';
import { fields, tryGit } from '../git/git';
import { measure } from './ignored-files';

interface Copying {
  repository: string;
  to: string;
  /** `to` is not the checkout, but a folder whose content a sandbox's worker will copy there. */
  isStaging: boolean;
}

const notCopied = (name: string, error: unknown) => `${name} was not copied: ${messageOf(error)}\n`;

/** What the repository's patterns name. Ignored folders are not searched, but a plain path may lead into one. */
export async function findIgnoredToCopy(repository: string, patterns: string[]) {
  if (patterns.length === 0) return [];
  const [ignored, { default: picomatch }] = await Promise.all([ignoredEntries(repository), import('picomatch')]);
  const matches = picomatch(patterns.map(ignorePatternAsGlob), { dot: true });
  const folders = ignored.filter((entry) => entry.endsWith('/'));
  const inside = patterns.filter((name) => !name.includes('..') && folders.some((folder) => name.startsWith(folder)));
  return [...ignored.filter((entry) => matches(entry.replace(/\/$/, ''))), ...inside].filter((name) =>
    existsSync(join(repository, name)),
  );
}

/** The task's branch may lack the rule that ignores a file, and would then commit the copy. */
export async function filterIgnored(checkout: string, names: string[]) {
  return fields((await tryGit(checkout, ['check-ignore', '-z', '--stdin'], { input: names.join('\0') })).stdout);
}

/** Nothing that is already there is replaced, and no copy leads back to the original. */
export async function copyIgnored(copying: Copying, names: string[]) {
  const { repository, to } = copying;
  const log: string[] = [];
  const links: string[] = [];
  async function deferLinks(source: string) {
    const isLink = (await lstat(source)).isSymbolicLink();
    if (isLink) links.push(relative(repository, source));
    return !isLink;
  }
  for (const name of names) {
    const options = { recursive: true, force: false, filter: deferLinks };
    await cp(join(repository, name), join(to, name), options).catch((error) => log.push(notCopied(name, error)));
  }
  // Last, because a link may lead to another of the copies.
  for (const name of links) await copyLink(copying, name).catch((error) => log.push(notCopied(name, error)));
  return log;
}

export async function copyStaged(staging: string, checkout: string, names: string[]) {
  const log: string[] = [];
  for (const name of names.map((each) => each.replace(/\/$/, ''))) {
    if (!(await lstat(join(staging, name)).catch(() => null))) continue;
    const options = { recursive: true, force: false, verbatimSymlinks: true };
    await cp(join(staging, name), join(checkout, name), options).catch((error) => log.push(notCopied(name, error)));
  }
  return log;
}

/** Release 0.1.0 copied a link as one that leads to the user's own file. This copies each such link again. */
export async function mendCopiedLinks(repository: string, checkout: string, patterns: string[]) {
  const log: string[] = [];
  for (const name of await findIgnoredToCopy(repository, patterns)) {
    const copy = join(checkout, name);
    const target = await realpath(copy).catch(() => null);
    if (!target || isWithin(checkout, target) || target !== (await realpath(join(repository, name)))) continue;
    if (!(await lstat(copy)).isSymbolicLink() || (await measure(target)) === Infinity) continue;
    await rm(copy);
    const copying = { repository, to: checkout, isStaging: false };
    await copyLink(copying, name).catch((error) => log.push(notCopied(name, error)));
  }
  return log;
}

/** A link leads to the checkout's own copy of its target. Where there is none, it becomes a copy of the target. */
async function copyLink(copying: Copying, name: string) {
  const copy = join(copying.to, name);
  if (await lstat(copy).catch(() => null)) return;
  const target = await realpath(join(copying.repository, name));
  const ownTarget = await findOwnTarget(copying, target);
  await mkdir(dirname(copy), { recursive: true });
  if (ownTarget) return symlink(relative(dirname(copy), ownTarget) || '.', copy);
  if ((await measure(target)) === Infinity) {
    const most = `${megabytes(limits.archivedIgnoredEntryBytes)} or ${limits.archivedIgnoredEntryFiles} files`;
    throw new Error(`it is a link to more than ${most}. To share them, link them in the set-up command.`);
  }
  await cp(target, copy, { recursive: true, dereference: true });
}

async function findOwnTarget({ repository, to, isStaging }: Copying, target: string) {
  const name = relative(repository, target);
  const real = await realpath(join(to, name)).catch(() => '');
  if (isWithin(to, real)) return real;
  // The checkout will have a tracked file, although the staging folder does not.
  const willBeThere = isStaging && isWithin(repository, target) && (await isTrackedFile(repository, name || '.'));
  return willBeThere ? join(to, name) : null;
}
