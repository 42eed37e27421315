import { isAbsolute, normalize, relative, resolve } from 'node:path';
import { LOOSE_FILES } from '@/domain/diff';
import { AppError } from '@/domain/error';
import { innerPath } from '@/domain/fields';
import { limits } from '@/domain/limits';
import { isWithin, listPaths } from '@/domain/paths';
import { phrase } from '@/domain/phrase';
import type { Host } from '@/host/host';
import { findFiles, folderOf } from '../workspaces/file-browser';
import type { OpenWorkspace } from '../workspaces/workspaces';

/** How the Files panel names what lies at a full path, or null if that is outside the workspace or inside `.git`. */
function addressOf({ checkouts, folder }: OpenWorkspace, fullPath: string) {
  const checkout = checkouts.find(({ path }) => isWithin(path, fullPath));
  const path = relative(checkout?.path ?? folder, fullPath);
  return innerPath.safeParse(path).success ? { repositoryId: checkout?.repositoryId ?? LOOSE_FILES, path } : null;
}

/**
 * The file that an agent means by a path. Agents count from where they started or from a repository's top, and often
 * give only the path's end.
 */
export async function locateFile(host: Host, workspace: OpenWorkspace, written: string) {
  const { startFolder, folder } = workspace;
  for (const start of new Set([startFolder, folder])) {
    const address = addressOf(workspace, resolve(start, written));
    if (address && (await host.files.hasFile(folderOf(workspace, address.repositoryId), address.path))) return address;
  }

  const ending = normalize(written);
  const search = { taskId: '', query: ending, limit: limits.largestPage };
  const found = isAbsolute(ending) ? [] : await findFiles(host, workspace, search);
  const matches = found.filter(({ path }) => `/${path}`.endsWith(`/${ending}`));
  const [match] = matches;
  if (!match) throw new AppError('not_found', phrase`The workspace has no file ${written}.`);
  if (matches.length > 1) {
    const paths = listPaths(matches.map(({ mention }) => mention));
    throw new AppError('conflict', phrase`Several files are called ${written}. Open one in Files:\n${paths}`);
  }
  return { repositoryId: match.repositoryId, path: match.path };
}
