import { childEnvironment, type Environment } from '@/common/environment';
import { AppError } from '@/domain/error';
import { storableText } from '@/domain/storable';
import { runToEnd } from '../process/spawner';

/** Hooks and filters see only this. */
export const gitEnvironment = (source: Environment): Environment => ({
  ...childEnvironment(source, [
    'GIT_CONFIG_*',
    'GIT_AUTHOR_*',
    'GIT_COMMITTER_*',
    'GIT_SSH*',
    'GIT_SSL_*',
    'GNUPGHOME',
  ]),
  GIT_TERMINAL_PROMPT: '0',
  // Reading never takes the index lock from under an agent.
  GIT_OPTIONAL_LOCKS: '0',
});

export interface GitOptions {
  env?: Environment;
  input?: string;
  maxBytes?: number;
}

const MAX_OUTPUT_BYTES = 100_000_000;

/** Runs git and returns its output as bytes, whatever the exit code. */
export async function runGit(directory: string, args: string[], options: GitOptions = {}) {
  const { stdout, stderr, exitCode, errorCode } = await runToEnd({
    program: 'git',
    args: ['-C', directory, ...args],
    env: { ...gitEnvironment(process.env), ...options.env },
    input: options.input,
    maxBytes: options.maxBytes ?? MAX_OUTPUT_BYTES,
  });
  if (errorCode === 'ENOENT') {
    throw new AppError('unavailable', 'git is not installed on the server. Install it and try again.');
  }
  return {
    stdout,
    stderr: stderr.toString(),
    exitCode,
    failed: exitCode !== 0,
    isTooLarge: errorCode === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER',
  };
}

/** Like `runGit`, with the output as text that lacks its final newline. */
export async function tryGit(directory: string, args: string[], options?: GitOptions) {
  const result = await runGit(directory, args, options);
  return { ...result, stdout: result.stdout.toString().replace(/\r?\n$/, '') };
}

export const gitFailure = (stderr: string) =>
  new AppError('precondition', `git failed: ${storableText(stderr.trim().slice(-1000))}`);

/** git in one folder, with fixed options. It returns the output, or fails with git's own words. */
export const gitIn =
  (directory: string, options?: GitOptions) =>
  async (...args: string[]) => {
    const { failed, stdout, stderr } = await tryGit(directory, args, options);
    if (failed) throw gitFailure(stderr);
    return stdout;
  };

export const git = (directory: string, ...args: string[]) => gitIn(directory)(...args);

export const succeeds = async (directory: string, ...args: string[]) => !(await tryGit(directory, args)).failed;

/** The fields of output that was asked for with `-z`. */
export const fields = (output: string) => output.split('\0').slice(0, -1);

/** For commits that only ever serve as input to other git commands. */
export const SCRATCH_IDENTITY: Environment = {
  GIT_AUTHOR_NAME: 'Taskproof',
  GIT_AUTHOR_EMAIL: 'taskproof@localhost',
  GIT_COMMITTER_NAME: 'Taskproof',
  GIT_COMMITTER_EMAIL: 'taskproof@localhost',
};

const NAMED_PATHS = 20;

/** Paths for an error message, one a line. */
export const listPaths = (paths: string[]) =>
  [
    ...paths.slice(0, NAMED_PATHS),
    ...(paths.length > NAMED_PATHS ? [`and ${paths.length - NAMED_PATHS} more`] : []),
  ].join('\n');
