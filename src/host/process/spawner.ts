import { fork } from 'node:child_process';
import { installation } from '@/common/installation';
import { AppError } from '@/domain/error';
import type { SpawnRequest, SpawnResult } from './spawner-process';

interface Waiter {
  resolve(result: SpawnResult): void;
  reject(error: AppError): void;
}

class Spawner {
  isAlive = true;
  private nextId = 0;
  private readonly waiters = new Map<number, Waiter>();
  private readonly child = fork(installation.spawner, {
    // A small heap and no compiler keep it cheap to fork.
    execArgv: ['--max-semi-space-size=1', '--no-opt', '--single-threaded'],
    env: {} as NodeJS.ProcessEnv,
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    // Ctrl-C must not end it: the server still needs git while it shuts down.
    detached: true,
  });

  constructor() {
    this.child.on('message', ({ id, result }: { id: number; result: SpawnResult }) => this.take(id)?.resolve(result));
    this.child.on('error', (error) => this.fail(error.message));
    this.child.on('disconnect', () => this.fail('it was ended'));
    this.child.unref();
  }

  run(request: SpawnRequest) {
    return new Promise<SpawnResult>((resolve, reject) => {
      const id = this.nextId++;
      this.waiters.set(id, { resolve, reject });
      this.child.channel?.ref();
      this.child.send({ id, request });
    });
  }

  private take(id: number) {
    const waiter = this.waiters.get(id);
    this.waiters.delete(id);
    // While idle, it does not keep the server's process alive.
    if (this.waiters.size === 0) this.child.channel?.unref();
    return waiter;
  }

  private fail(cause: string) {
    this.isAlive = false;
    const error = new AppError('unavailable', `The server’s helper process stopped (${cause}). Try again.`);
    for (const id of [...this.waiters.keys()]) this.take(id)?.reject(error);
  }
}

let spawner: Spawner | undefined;

/**
 * Runs a short-lived program to its end. Node starts a child by forking, which blocks the event loop for longer the more
 * memory the parent has, so a small process of its own does that.
 */
export function runToEnd(request: SpawnRequest) {
  if (!spawner?.isAlive) spawner = new Spawner();
  return spawner.run(request);
}
