import { basename } from 'node:path';
import { type Actor, requireRole } from '@/domain/access';
import type { FindCommittedFilesInput } from '@/domain/task-input';
import type { Host } from '@/host/host';
import type { Db } from '../db/database';
import { resolveSources } from './repositories';

/** For a task that is not made yet: the matching files of its repositories, named as its agent will see them. */
export async function findCommittedFiles(
  deps: { db: Db; host: Host },
  actor: Actor,
  { repositories, query, limit }: FindCommittedFilesInput,
) {
  requireRole(actor, 'member');
  const sources = await resolveSources(deps, actor, repositories);
  const isAlone = sources.length === 1;
  const folders = sources.map(({ root, baseRef, subfolder }) => ({
    repository: root,
    revision: baseRef,
    folder: (isAlone && subfolder) || '',
    prefix: isAlone ? '' : `${basename(root)}/`,
  }));
  const mentions = await deps.host.repositories.findCommitted(folders, query, limit);
  return mentions.map((mention) => ({ mention }));
}
