import { createReadStream } from 'node:fs';
import { readdir, realpath, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { AppError } from '@/domain/error';
import { imageTypeOf } from '@/domain/image-types';
import { limits } from '@/domain/limits';
import { isWithin } from '@/domain/paths';
import { phrase } from '@/domain/phrase';
import { listFiles } from '../git/changes';
import type { MadeWorktree } from '../git/worktree';
import type { FileView, FolderPage } from '../host';
import { bestMatches } from './best-matches';
import { listLooseFiles } from './loose-files';

/** Where a path really leads, with every link followed, provided that this is inside `root`. */
async function locate(root: string, path: string) {
  const real = await realpath(join(root, path)).catch(() => {
    throw new AppError('not_found', phrase`${path} does not exist, or is a link to nothing.`);
  });
  if (!isWithin(root, real))
    throw new AppError('forbidden', phrase`${path} is a link that leads out of the workspace.`);
  return { real, stats: await stat(real) };
}

const unreadable = (path: string) => (error: NodeJS.ErrnoException) => {
  throw new AppError('precondition', phrase`${path || phrase`The folder`} cannot be read (${String(error.code)}).`);
};

export async function listFolder(root: string, path: string, offset: number, limit: number): Promise<FolderPage> {
  const { real } = await locate(root, path);
  const byName = new Intl.Collator('en', { numeric: true }).compare;
  const entries = (await readdir(real, { withFileTypes: true }).catch(unreadable(path)))
    .filter(({ name }) => name !== '.git')
    .map((entry) => ({ name: entry.name, isFolder: entry.isDirectory(), isLink: entry.isSymbolicLink() }))
    .sort((a, b) => Number(b.isFolder) - Number(a.isFolder) || byName(a.name, b.name));
  return {
    entries: entries.slice(offset, offset + limit),
    next: offset + limit < entries.length ? offset + limit : null,
  };
}

export async function locateFile(root: string, path: string) {
  const { real, stats } = await locate(root, path);
  // Reading a pipe or a device could wait forever.
  if (!stats.isFile()) throw new AppError('validation', phrase`${path} is not a plain file.`);
  return { real, size: stats.size, modified: stats.mtimeMs, imageType: imageTypeOf(real) };
}

export async function viewFile(root: string, path: string): Promise<FileView> {
  const { real, size, modified, imageType } = await locateFile(root, path);
  if (imageType) return { kind: 'image', size, modified };
  const head = await buffer(createReadStream(real, { end: limits.viewedFileBytes - 1 })).catch(unreadable(path));
  if (head.includes(0)) return { kind: 'binary', size };
  const isCut = size > head.length;
  return { kind: 'text', size, isCut, text: new TextDecoder().decode(head, { stream: isCut }) };
}

export async function findFiles(checkouts: MadeWorktree[], query: string, limit: number) {
  const groups = await Promise.all([
    ...checkouts.map(async ({ path }, index) => ({
      checkout: index,
      prefix: checkouts.length > 1 ? `${basename(path)}/` : '',
      paths: await listFiles(path),
    })),
    listLooseFiles(checkouts).then((paths) => ({ checkout: null, prefix: '', paths })),
  ]);
  return bestMatches(groups, query, limit).map(({ group, path }) => ({ checkout: group.checkout, path }));
}
