// A worker: the small process that reads files and runs git for the host. One serves everything that is not sandboxed,
// and each sandboxed workspace has its own, inside its sandbox.
import { endRunningPrograms } from '../process/run-to-end';
import { operations } from './operations';
import { readLines, toLine, toSentError, type WorkerReply, type WorkerRequest } from './protocol';

async function answer({ id, operation, args }: WorkerRequest): Promise<WorkerReply> {
  try {
    const run = operations[operation as keyof typeof operations] as (...args: unknown[]) => unknown;
    return { id, result: await run(...args) };
  } catch (error) {
    return { id, error: toSentError(error) };
  }
}

/** The server is gone, or needs this worker no more. */
function exit() {
  endRunningPrograms();
  process.exit();
}

// Without a listener, this signal lets a git filter open Node's debugger.
process.on('SIGUSR1', () => {});
process.stdin.on('close', exit);
process.stdout.on('error', exit);
readLines(process.stdin, async (line) => process.stdout.write(toLine(await answer(JSON.parse(line)))));
