import type { GitState } from '@/domain/control';
import { fields, git, tryGit } from './git';

export const isClean = async (checkout: string) =>
  (await git(checkout, 'status', '--porcelain', '--untracked-files=normal')) === '';

export async function listUncommitted(repository: string, folder: string) {
  const options = ['--porcelain', '-z', '--no-renames', '--untracked-files=all'];
  // It fails, with no output, where there is no working tree.
  const { stdout } = await tryGit(repository, ['status', ...options, '--', `:(literal)${folder}`]);
  return fields(stdout).map((entry) => entry.slice('XY '.length));
}

export async function readGitState(folder: string): Promise<GitState | null> {
  const { failed, stdout } = await tryGit(folder, ['status', '--porcelain=v2', '--branch', '--', '.']);
  const commit = stdout.match(/^# branch\.oid (\w+)$/m)?.[1];
  if (failed || !commit) return null;
  const branch = stdout.match(/^# branch\.head ([^(].*)$/m)?.[1] ?? null;
  return { commit, branch, dirty: /^[^#\n]/m.test(stdout) };
}
