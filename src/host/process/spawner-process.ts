// The small process that spawner.ts starts. It runs each program that it is sent, and answers with the result.
import { type ChildProcess, execFile } from 'node:child_process';
import type { Environment } from '@/common/environment';

export interface SpawnRequest {
  program: string;
  args: string[];
  env: Environment;
  input?: string;
  /** For each of stdout and stderr. A program that writes more is ended. */
  maxBytes: number;
}

export interface SpawnResult {
  stdout: Buffer;
  stderr: Buffer;
  /** Null if the program never started, or a signal ended it. */
  exitCode: number | null;
  /** Node's name for why it did not run to its end, such as `ENOENT`. */
  errorCode: string | null;
}

const running = new Set<ChildProcess>();

function run({ program, args, env, input, maxBytes }: SpawnRequest) {
  return new Promise<SpawnResult>((resolve) => {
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
    child.stdin?.on('error', () => {}).end(input);
  });
}

/** Node throws, and starts nothing, for an argument that is too long or holds a NUL. */
const notStarted = (error: NodeJS.ErrnoException): SpawnResult => ({
  stdout: Buffer.alloc(0),
  stderr: Buffer.from(error.message),
  exitCode: null,
  errorCode: error.code ?? null,
});

process.on('message', async ({ id, request }: { id: number; request: SpawnRequest }) => {
  const result = await run(request).catch(notStarted);
  process.send?.({ id, result }, () => {});
});

// The server is gone. SIGTERM lets git remove its lock files.
process.on('disconnect', () => {
  for (const child of running) child.kill();
  process.exit();
});
