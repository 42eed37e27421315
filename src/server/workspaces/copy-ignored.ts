import { existsSync } from 'node:fs';
import { cp, lstat, mkdir, realpath, rm, symlink } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import picomatch from 'picomatch';
import { messageOf } from '@/domain/error';
import { limits, megabytes } from '@/domain/limits';
import { ignoredEntries } from '@/host/git/changes';
import { fields, tryGit } from '@/host/git/git';
import { measure } from './ignored-files';
import { isWithin } from './is-within';
import { anywhere } from './path-pattern';
import type { Checkout } from './workspace-row';

/**
 * Copies these ignored files into a new checkout. Nothing that is already there is
 * replaced, no copy leads back to the original, and a file that cannot be copied is only logged.
 */
export async function copyIgnored(checkout: Checkout, wanted: string[], log: (text: string) => void) {
  const { repository, path } = checkout;
  if (wanted.length === 0) return;
  // The task's branch may lack the rule that ignores a file, and would then commit the copy.
  const ignoredHere = fields(
    (await tryGit(path, ['check-ignore', '-z', '--stdin'], { input: wanted.join('\0') })).stdout,
  );
  const logFailure = (name: string) => (error: unknown) => log(`${name} was not copied: ${messageOf(error)}\n`);

  const links: string[] = [];
  async function deferLinks(source: string) {
    const isLink = (await lstat(source)).isSymbolicLink();
    if (isLink) links.push(relative(repository, source));
    return !isLink;
  }
  for (const name of wanted) {
    if (!ignoredHere.includes(name)) {
      log(`${name} was not copied: the task’s branch does not ignore it.\n`);
      continue;
    }
    const options = { recursive: true, force: false, filter: deferLinks };
    await cp(join(repository, name), join(path, name), options).catch(logFailure(name));
  }
  // Last, because a link may lead to another of the copies.
  for (const name of links) await copyLink(checkout, name).catch(logFailure(name));
}

/** Release 0.1.0 copied a link as one that leads to the user's own file. This copies each such link again. */
export async function mendCopiedLinks(checkout: Checkout, log: (text: string) => void) {
  const { repository, path } = checkout;
  for (const name of await findIgnoredToCopy(checkout)) {
    const target = await realpath(join(path, name)).catch(() => null);
    if (!target || isWithin(path, target) || target !== (await realpath(join(repository, name)))) continue;
    if (!(await lstat(join(path, name))).isSymbolicLink() || (await measure(target)) === Infinity) continue;
    await rm(join(path, name));
    await copyLink(checkout, name).catch((error) => log(`${name} was not copied: ${messageOf(error)}\n`));
  }
}

/** What the repository's patterns name. Ignored folders are not searched, but a plain path may lead into one. */
export async function findIgnoredToCopy({ repository, copyPatterns }: Checkout) {
  if (copyPatterns.length === 0) return [];
  const ignored = await ignoredEntries(repository);
  const matches = picomatch(copyPatterns.map(anywhere), { dot: true });
  const folders = ignored.filter((entry) => entry.endsWith('/'));
  const inside = copyPatterns.filter(
    (name) => !name.includes('..') && folders.some((folder) => name.startsWith(folder)),
  );
  return [...ignored.filter((entry) => matches(entry.replace(/\/$/, ''))), ...inside].filter((name) =>
    existsSync(join(repository, name)),
  );
}

/** A link leads to the checkout's own copy of its target. Where there is none, it becomes a copy of the target. */
async function copyLink({ repository, path }: Checkout, name: string) {
  const copy = join(path, name);
  if (await lstat(copy).catch(() => null)) return;
  const target = await realpath(join(repository, name));
  const ownTarget = await realpath(join(path, relative(repository, target))).catch(() => '');
  await mkdir(dirname(copy), { recursive: true });
  if (isWithin(path, ownTarget)) return symlink(relative(dirname(copy), ownTarget) || '.', copy);
  if ((await measure(target)) === Infinity) {
    const most = `${megabytes(limits.archivedIgnoredEntryBytes)} or ${limits.archivedIgnoredEntryFiles} files`;
    throw new Error(`it is a link to more than ${most}. To share them, link them in the set-up command.`);
  }
  await cp(target, copy, { recursive: true, dereference: true });
}
