import { basename } from 'node:path';
import { type Actor, requireRole } from '@/domain/access';
import type { FindCommittedFilesInput } from '@/domain/task-input';
import type { Host } from '@/host/host';
import type { Db } from '../db/database';
import { knownStartOf, resolveSources } from './repositories';

/** For a task that is not made yet: the matching files of its repositories, named as its agent will see them. */
export async function findCommittedFiles(
  deps: { db: Db; host: Host },
  actor: Actor,
  { repositories, query, limit }: FindCommittedFilesInput,
) {
  requireRole(actor, 'member');
  // Without the fetcher: a search runs at each key that is typed.
  const { db, host } = deps;
  const sources = await resolveSources({ db, host }, actor, repositories);
  const isAlone = sources.length === 1;
  const folders = await Promise.all(
    sources.map(async (source) => ({
      repository: source.root,
      revision: await knownStartOf(host, source),
      folder: (isAlone && source.subfolder) || '',
      prefix: isAlone ? '' : `${basename(source.root)}/`,
    })),
  );
  const mentions = await host.repositories.findCommitted(folders, query, limit);
  return mentions.map((mention) => ({ mention }));
}
