import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import { digest } from '@/common/secret';
import { fields, git } from './git';
import type { MadeWorktree } from './worktree';

// Whatever the repository's settings, a file's change time counts: unlike its date, that cannot be put back.
const STATUS = [
  ...['-c', 'core.trustctime=true', '-c', 'core.checkStat=default', '-c', 'core.fsmonitor=false'],
  ...['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all', '--ignore-submodules=none'],
];

/**
 * Changes when a checkout's files do, and costs about one `git status`. It trusts sizes and times, so it can tell that
 * files need not be read again, but proves nothing. Null if it cannot tell.
 */
export async function statusDigest({ path, gitDir }: MadeWorktree) {
  const [status, head] = await Promise.all([git(path, ...STATUS), git(path, 'rev-parse', 'HEAD')]);
  // The status stays the same when a modified file is edited again, or git is told to overlook one.
  const files = [join(gitDir, 'index'), ...fields(status).map((entry) => join(path, entry.slice('XY '.length)))];
  const stats = await Promise.all(files.map((file) => lstat(file, { bigint: true }).catch(() => null)));
  // A folder here is a repository of its own, whose times say nothing about its files.
  if (stats.some((stat) => stat?.isDirectory())) return null;
  const stamps = stats.map((stat) => stat && `${stat.ino} ${stat.size} ${stat.mtimeNs} ${stat.ctimeNs}`);
  return digest([head, status, ...stamps].join('\n'));
}
