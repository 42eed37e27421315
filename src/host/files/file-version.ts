import { createHash } from 'node:crypto';
import { lstat, readFile, readlink } from 'node:fs/promises';
import { join } from 'node:path';
import { NO_FILE } from '@/domain/diff';
import { limits } from '@/domain/limits';
import { tryGit } from '../git/git';

const OWNER_EXECUTES = 0o100;

const digest = (kind: string, content: string | Buffer) =>
  createHash('sha256').update(`${kind}\0`).update(content).digest('hex').slice(0, 32);

const versionOfContent = (content: Buffer, mode: number) =>
  digest(mode & OWNER_EXECUTES ? 'executable' : 'file', content);

/**
 * A name for what lies at a path now, which changes whenever that does. A large file is not read, so touching it counts
 * as a change. `content` is there if it was read.
 */
export async function readVersioned(folder: string, path: string): Promise<{ version: string; content?: Buffer }> {
  const full = join(folder, path);
  try {
    const stats = await lstat(full);
    if (stats.isSymbolicLink()) return { version: digest('link', await readlink(full)) };
    if (stats.isDirectory()) return { version: digest('folder', (await tryGit(full, ['rev-parse', 'HEAD'])).stdout) };
    const isRead = stats.isFile() && stats.size <= limits.editedFileBytes;
    const content = isRead ? await readFile(full).catch(() => null) : null;
    if (content) return { version: versionOfContent(content, stats.mode), content };
    return { version: digest('unread', `${stats.mode} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`) };
  } catch {
    // The agent may remove a file at any moment.
    return { version: NO_FILE };
  }
}

export const fileVersion = async (folder: string, path: string) => (await readVersioned(folder, path)).version;
