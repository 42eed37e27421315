import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Clock } from '@/common/clock';
import { digest } from '@/common/secret';
import { AppError } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import type { HostContext } from '../context';
import { progressIn } from './git-output';
import { runRemoteGit } from './remote-git';
import type { Remotes } from './remotes';

type Clones = Pick<Remotes, 'clonePath' | 'isClone' | 'clone' | 'listUnpushed' | 'deleteClone' | 'measureClones'>;

export function createClones(context: HostContext, clock: Clock): Clones {
  const { layout } = context;
  const { unconfined } = context.workers;

  /** In lower case, as the key is, so that every spelling of an address leads to one folder. */
  const clonePath: Clones['clonePath'] = (projectId, { key, name }) =>
    layout.clone(projectId, digest(key).slice(0, 12), name.toLowerCase());

  /** The next start empties `temporary`, so a crash leaves no half of a clone. */
  async function inTemporaryFolder<Result>(work: (path: string) => Promise<Result>) {
    const folder = await mkdtemp(join(layout.temporary, 'clone-'));
    return work(join(folder, 'clone')).finally(() => unconfined.removeFolder(folder));
  }

  return {
    clonePath,
    isClone: (repository) => layout.isClone(repository),

    async clone(address, access, onProgress) {
      const path = clonePath(access.projectId, address);
      if (existsSync(join(path, '.git'))) return null;
      return inTemporaryFolder(async (draft) => {
        const { url } = address;
        const args = ['clone', '--progress', '--origin=origin', '--no-recurse-submodules', '--', url, draft];
        const onOutput = (text: string) => {
          const progress = progressIn(text);
          if (progress) onProgress(progress);
        };
        const env = { GIT_ALLOW_PROTOCOL: 'https:http:ssh:git' };
        const problem = await runRemoteGit(context, clock, { cwd: dirname(draft), args, url, env, onOutput }, access);
        if (problem) return problem;
        if (!(await unconfined.checkOutSomeBranch(draft))) return { cause: 'empty', detail: '' };
        access.signal.throwIfAborted();
        await mkdir(dirname(path), { recursive: true });
        await rename(draft, path);
        return null;
      });
    },

    listUnpushed: unconfined.listUnpushedWork,
    async deleteClone(clone) {
      if (!layout.isClone(clone))
        throw new AppError('forbidden', phrase`Taskproof did not clone ${clone}, so it stays.`);
      if (existsSync(clone)) await inTemporaryFolder((discarded) => rename(dirname(clone), discarded));
    },
    measureClones: (projectId) => unconfined.measureDiskUse([layout.clonesOf(projectId)]),
  };
}
