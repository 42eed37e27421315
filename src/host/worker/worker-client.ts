import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { z } from 'zod';
import { keepTail } from '@/common/output-tail';
import { AppError } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import { readLines, toLine } from './protocol';
import { fromSentError, sentErrorSchema } from './received-error';

const replySchema = z.object({ id: z.number(), result: z.unknown().optional(), error: sentErrorSchema.optional() });

interface Caller {
  resolve(result: unknown): void;
  reject(error: Error): void;
}

/** The host's end of one worker process. */
export class WorkerClient {
  isAlive = true;
  readonly gone: Promise<void>;
  private nextId = 0;
  private readonly callers = new Map<number, Caller>();

  constructor(private readonly child: ChildProcessWithoutNullStreams) {
    const lastWords = keepTail(child.stderr);
    this.gone = new Promise((resolve) => {
      child.on('close', () => resolve(this.fail(lastWords() || 'it was ended')));
    });
    child.on('error', (error) => this.fail(error.message));
    child.stdout.on('error', (error) => this.kill(error.message));
    // Writing to a dead worker fails; its callers hear of that when it closes.
    child.stdin.on('error', () => {});
    readLines(child.stdout, (line) => this.receive(line));
  }

  call(operation: string, args: unknown[]) {
    return new Promise<unknown>((resolve, reject) => {
      if (!this.isAlive) return reject(stopped('it was ended'));
      const id = this.nextId++;
      this.callers.set(id, { resolve, reject });
      this.child.stdin.write(toLine({ id, operation, args }));
    });
  }

  /** Lets the worker end the git commands that it is running. */
  close() {
    this.isAlive = false;
    this.child.stdin.end();
    return this.gone;
  }

  kill(cause: string) {
    this.fail(cause);
    this.child.kill('SIGKILL');
    return this.gone;
  }

  private receive(line: string) {
    let reply: z.infer<typeof replySchema>;
    try {
      reply = replySchema.parse(JSON.parse(line));
    } catch {
      void this.kill('its answer could not be read');
      return;
    }
    const { id, result, error } = reply;
    const caller = this.callers.get(id);
    this.callers.delete(id);
    if (error) caller?.reject(fromSentError(error));
    else caller?.resolve(result);
  }

  private fail(cause: string) {
    this.isAlive = false;
    for (const { reject } of this.callers.values()) reject(stopped(cause));
    this.callers.clear();
  }
}

const stopped = (cause: string) =>
  new AppError('unavailable', phrase`The server’s helper process stopped (${cause}). Try again.`);
