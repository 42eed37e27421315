import { execa } from 'execa';
import { AppError } from '@/domain/error';
import { storableText } from '../db/storable';
import { childEnvironment } from '../process/environment';

/** Runs git and returns its result, whatever the exit code. Hooks and filters see only the allowlisted environment. */
export async function tryGit(
  directory: string,
  args: string[],
  options: { maxBuffer?: number; stripFinalNewline?: false } = {},
) {
  const result = await execa('git', ['-C', directory, ...args], {
    ...options,
    extendEnv: false,
    env: {
      ...childEnvironment(process.env, ['GIT_CONFIG_*', 'GIT_AUTHOR_*', 'GIT_COMMITTER_*']),
      GIT_TERMINAL_PROMPT: '0',
      // Reading never takes the index lock from under an agent.
      GIT_OPTIONAL_LOCKS: '0',
    },
    stdin: 'ignore',
    reject: false,
  });
  if (result.code === 'ENOENT')
    throw new AppError('unavailable', 'git is not installed on the server. Install it and try again.');
  return result;
}

export async function git(directory: string, ...args: string[]) {
  const { failed, stdout, stderr } = await tryGit(directory, args);
  if (failed) throw new AppError('precondition', `git ${args[0]} failed: ${storableText(stderr.trim().slice(-1000))}`);
  return stdout;
}

/** The fields of output that was asked for with `-z`. */
export const fields = (output: string) => output.split('\0').slice(0, -1);
