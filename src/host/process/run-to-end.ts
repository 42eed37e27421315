import { type ChildProcess, execFile } from 'node:child_process';
import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream';
import type { Environment } from '@/common/environment';

interface ShortProgram {
  program: string;
  args: string[];
  env: Environment;
  input?: string;
  inputFile?: string;
  /** For each of stdout and stderr. A program that writes more is ended. */
  maxBytes: number;
}

interface Ending {
  stdout: Buffer;
  stderr: Buffer;
  /** Null if the program never started, or a signal ended it. */
  exitCode: number | null;
  /** Node's name for why it did not run to its end, such as `ENOENT`. */
  errorCode: string | null;
}

const running = new Set<ChildProcess>();

/** Node throws, and starts nothing, for an argument that is too long or holds a NUL. */
const notStarted = (error: NodeJS.ErrnoException): Ending => ({
  stdout: Buffer.alloc(0),
  stderr: Buffer.from(error.message),
  exitCode: null,
  errorCode: error.code ?? null,
});

/** Runs a short-lived program, such as git, and returns all that it printed. */
export function runToEnd({ program, args, env, input, inputFile, maxBytes }: ShortProgram) {
  return new Promise<Ending>((resolve) => {
    const options = { env: env as NodeJS.ProcessEnv, maxBuffer: maxBytes, encoding: 'buffer' } as const;
    const child = execFile(program, args, options, (error, stdout, stderr) => {
      running.delete(child);
      const code = error ? error.code : 0;
      resolve({
        stdout,
        stderr,
        exitCode: typeof code === 'number' ? code : null,
        errorCode: typeof code === 'string' ? code : null,
      });
    });
    running.add(child);
    // A program may exit without reading its input.
    const stdin = child.stdin?.on('error', () => {});
    if (stdin && inputFile) pipeline(createReadStream(inputFile), stdin, () => {});
    else stdin?.end(input);
  }).catch(notStarted);
}

/** SIGTERM lets git remove its lock files. */
export function endRunningPrograms() {
  for (const child of running) child.kill();
}
