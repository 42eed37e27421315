import { join } from 'node:path';
import { KeyedQueue } from '@/common/keyed-queue';
import { type Actor, requireRole } from '@/domain/access';
import { createTaskInput } from '@/domain/task-input';
import type { Host } from '@/host/host';
import type { TaskCommands } from '../tasks/task-commands';
import { sampleFiles, sampleRace, sampleTask } from './sample';

/** A first task that needs no account: the demo agent, in a sample repository. */
export class Demo {
  private readonly creations = new KeyedQueue();

  constructor(
    private readonly folder: string,
    private readonly host: Host,
    private readonly tasks: TaskCommands,
  ) {}

  start(actor: Actor, requestKey: string | undefined) {
    return this.create(actor, sampleTask, requestKey);
  }

  startRace(actor: Actor, requestKey: string | undefined) {
    return this.create(actor, sampleRace, requestKey);
  }

  private async create(actor: Actor, task: typeof sampleTask, requestKey: string | undefined) {
    requireRole(actor, 'owner');
    const path = join(this.folder, 'sample-shop');
    await this.creations.run(path, () => this.host.repositories.createSample(path, sampleFiles, 'Add the cart'));
    return this.tasks.create(
      actor,
      createTaskInput.parse({ ...task, agentId: 'demo', repositories: [{ path }], requestKey }),
    );
  }
}
