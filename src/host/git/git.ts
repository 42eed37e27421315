import type { Environment } from '@/common/environment';
import { AppError } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import { storableText } from '@/domain/storable';
import { runToEnd } from '../process/run-to-end';

export interface GitOptions {
  env?: Environment;
  input?: string;
  /** Read as its input, in place of `input`. */
  inputFile?: string;
  maxBytes?: number;
}

const MAX_OUTPUT_BYTES = 100_000_000;

/** Runs git and returns its output as bytes, whatever the exit code. It gets this process's variables. */
export async function runGit(directory: string, args: string[], options: GitOptions = {}) {
  const { stdout, stderr, exitCode, errorCode } = await runToEnd({
    program: 'git',
    args: ['-C', directory, ...args],
    env: { ...process.env, ...options.env },
    input: options.input,
    inputFile: options.inputFile,
    maxBytes: options.maxBytes ?? MAX_OUTPUT_BYTES,
  });
  if (errorCode === 'ENOENT') {
    throw new AppError('unavailable', phrase`git is not installed on the server. Install it and try again.`);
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
  new AppError('precondition', phrase`git failed: ${storableText(stderr.trim().slice(-1000))}`);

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

export const lines = (output: string) => output.split('\n').filter(Boolean);

/** Goes before a git command that must run none of the repository's own programs. */
export const WITHOUT_HOOKS = ['-c', 'core.hooksPath=/dev/null'];
