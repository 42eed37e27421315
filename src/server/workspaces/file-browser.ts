import { createReadStream } from 'node:fs';
import { readdir, realpath, stat } from 'node:fs/promises';
import { basename, extname, join, relative } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { LOOSE_FILES } from '@/domain/diff';
import { AppError } from '@/domain/error';
import { limits } from '@/domain/limits';
import type { FindFilesInput, FolderInput, PathInput } from '@/domain/workspace-input';
import { listFiles } from '@/host/git/changes';
import { isWithin } from './is-within';
import { looseFiles } from './loose-files';
import { checkoutOf } from './workspace-row';
import type { OpenWorkspace } from './workspaces';

// Not SVG, which can carry scripts: it is shown as its source.
const IMAGE_TYPES: Record<string, string> = {
  '.png': 'image/png',
  '.jpg': 'image/jpeg',
  '.jpeg': 'image/jpeg',
  '.gif': 'image/gif',
  '.webp': 'image/webp',
  '.avif': 'image/avif',
  '.ico': 'image/x-icon',
};

const byName = new Intl.Collator('en', { numeric: true }).compare;

/** Where a path really leads, with every link followed, provided that this is inside its checkout. */
async function locate({ checkouts, folder }: OpenWorkspace, { repositoryId, path }: PathInput) {
  const root = repositoryId === LOOSE_FILES ? folder : checkoutOf(checkouts, repositoryId).path;
  const real = await realpath(join(root, path)).catch(() => {
    throw new AppError('not_found', `${path} does not exist, or is a link to nothing.`);
  });
  if (!isWithin(root, real)) throw new AppError('forbidden', `${path} is a link that leads out of the workspace.`);
  return { real, stats: await stat(real) };
}

const unreadable = (path: string) => (error: NodeJS.ErrnoException) => {
  throw new AppError('precondition', `${path || 'The folder'} cannot be read (${error.code}).`);
};

/** One page of a folder, its folders first. */
export async function listFolder(workspace: OpenWorkspace, input: FolderInput) {
  const { path, offset, limit } = input;
  const { real } = await locate(workspace, input);
  const entries = (await readdir(real, { withFileTypes: true }).catch(unreadable(path)))
    .filter(({ name }) => name !== '.git')
    .map((entry) => ({ name: entry.name, isFolder: entry.isDirectory(), isLink: entry.isSymbolicLink() }))
    .sort((a, b) => Number(b.isFolder) - Number(a.isFolder) || byName(a.name, b.name));
  return {
    entries: entries.slice(offset, offset + limit),
    next: offset + limit < entries.length ? offset + limit : null,
  };
}

export async function locateFile(workspace: OpenWorkspace, input: PathInput) {
  const { real, stats } = await locate(workspace, input);
  // Reading a pipe or a device could wait forever.
  if (!stats.isFile()) throw new AppError('validation', `${input.path} is not a plain file.`);
  return { real, size: stats.size, modified: stats.mtimeMs, imageType: IMAGE_TYPES[extname(real).toLowerCase()] };
}

/** A file for the viewer: its text up to the cap, or what else it is. */
export async function viewFile(workspace: OpenWorkspace, input: PathInput) {
  const { real, size, modified, imageType } = await locateFile(workspace, input);
  if (imageType) return { kind: 'image', size, modified } as const;
  const head = await buffer(createReadStream(real, { end: limits.viewedFileBytes - 1 })).catch(unreadable(input.path));
  if (head.includes(0)) return { kind: 'binary', size } as const;
  const isCut = size > head.length;
  return { kind: 'text', size, isCut, text: new TextDecoder().decode(head, { stream: isCut }) } as const;
}

/** Best match first. `mention` is the path as the agent sees it. */
export async function findFiles({ checkouts, folder, startFolder }: OpenWorkspace, { query, limit }: FindFilesInput) {
  const wanted = query.toLowerCase();
  const found = [];
  const places = await Promise.all(
    checkouts.map(async ({ repositoryId, path: root }) => ({ repositoryId, root, paths: await listFiles(root) })),
  );
  places.push({ repositoryId: LOOSE_FILES, root: folder, paths: await looseFiles({ checkouts, folder }) });
  for (const { repositoryId, root, paths } of places) {
    const prefix = root === folder ? '' : `${relative(folder, root)}/`;
    for (const path of paths) {
      const lowered = (prefix + path).toLowerCase();
      if (!lowered.includes(wanted)) continue;
      found.push({ repositoryId, root, path, rank: (basename(lowered).startsWith(wanted) ? 0 : 1000) + path.length });
    }
  }
  return found
    .sort((a, b) => a.rank - b.rank)
    .slice(0, limit)
    .map(({ repositoryId, root, path }) => ({ repositoryId, path, mention: relative(startFolder, join(root, path)) }));
}
