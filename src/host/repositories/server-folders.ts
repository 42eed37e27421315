import { existsSync } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { AppError } from '@/domain/error';
import { joinPhrases, phrase } from '@/domain/phrase';
import type { FolderListing } from '@/domain/repository-remote';

const LISTED_FOLDERS = 200;

const isFolder = async (path: string) => (await stat(path).catch(() => null))?.isDirectory() ?? false;
const isRepository = (path: string) => existsSync(join(path, '.git'));

/** Only names: it opens no file, and runs no git in a folder that may be anyone's. */
export async function listServerFolders(typed: string, home: string): Promise<FolderListing> {
  const expanded = (typed.trim() || '~').replace(/^~(?=$|\/)/, () => home);
  if (!isAbsolute(expanded))
    throw new AppError('validation', phrase`${typed} is not an absolute path. Begin with / or ~.`);
  const wanted = resolve(expanded);
  const [path, begun] = (await isFolder(wanted)) ? [wanted, ''] : [dirname(wanted), basename(wanted).toLowerCase()];
  const entries = await readdir(path, { withFileTypes: true }).catch(({ code }: NodeJS.ErrnoException) => {
    const why =
      code === 'EACCES'
        ? phrase`may not be read by the account that runs the server.`
        : phrase`is no folder on the server.`;
    throw new AppError('validation', joinPhrases([path, why]));
  });

  const names: string[] = [];
  for (const entry of entries) {
    const { name } = entry;
    const isWanted = begun ? name.toLowerCase().startsWith(begun) : !name.startsWith('.');
    if (isWanted && (entry.isDirectory() || (entry.isSymbolicLink() && (await isFolder(join(path, name))))))
      names.push(name);
  }
  const listed = names.sort((a, b) => a.localeCompare(b, 'en', { numeric: true })).slice(0, LISTED_FOLDERS);
  return {
    path,
    parent: dirname(path) === path ? null : dirname(path),
    isRepository: isRepository(path),
    folders: listed.map((name) => ({ name, path: join(path, name), isRepository: isRepository(join(path, name)) })),
    more: names.length - listed.length,
  };
}
