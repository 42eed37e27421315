import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { KeyedQueue } from '@/common/keyed-queue';
import { type Actor, requireRole } from '@/domain/access';
import { createTaskInput } from '@/domain/task-input';
import { git } from '@/host/git/git';
import { commitOf } from '@/host/git/repository';
import type { TaskCommands } from '../tasks/task-commands';
import { sampleFiles, sampleTask } from './sample';

const NO_PERSONAL_SETTINGS = [
  'user.name=Taskproof',
  'user.email=demo@taskproof.invalid',
  'commit.gpgSign=false',
  'core.hooksPath=/dev/null',
];

/** A first task that needs no account: the demo agent, in a sample repository. */
export class Demo {
  private readonly lane = new KeyedQueue();

  constructor(
    private readonly folder: string,
    private readonly tasks: TaskCommands,
  ) {}

  async start(actor: Actor, requestKey: string | undefined) {
    requireRole(actor, 'owner');
    const path = join(this.folder, 'sample-shop');
    await this.lane.run(path, () => ensureSample(path));
    return this.tasks.create(
      actor,
      createTaskInput.parse({ ...sampleTask, agentId: 'demo', repositories: [{ path }], requestKey }),
    );
  }
}

async function ensureSample(path: string) {
  if (existsSync(join(path, '.git')) && (await commitOf(path, 'HEAD'))) return;
  await mkdir(path, { recursive: true });
  for (const [name, content] of Object.entries(sampleFiles)) await writeFile(join(path, name), content);
  await git(path, 'init', '--initial-branch=main');
  await git(path, 'add', '.');
  await git(path, ...NO_PERSONAL_SETTINGS.flatMap((setting) => ['-c', setting]), 'commit', '--message=Add the cart');
}
