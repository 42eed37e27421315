import { eq } from 'drizzle-orm';
import type { Host } from '@/host/host';
import { repositories } from '../db/schema/workspaces';
import type { Forges } from '../forges/forges';
import type { EventLog } from '../live/event-log';
import { type RepositoryRow, updateRepository } from './repositories';

interface Deps {
  log: EventLog;
  host: Host;
  forges: Forges;
}

/** An SSH address needs its user's name. Over HTTP, that name may be a token. */
const withoutSignIn = (url: string) => url.replace(/^(https?:\/\/)[^/]*@/i, '$1');

/**
 * A folder that git cannot read for now, as on a disk that is not mounted, keeps its address. So does a clone of ours
 * in any case, since it is made again from there.
 */
async function readAddresses(host: Host, { path, remoteUrl, isClone }: RepositoryRow) {
  const stored = remoteUrl ? [remoteUrl] : [];
  if (!(await host.repositories.exists(path))) return stored;
  return host.remotes.main(path).then(
    (remote) => remote?.urls.map(withoutSignIn) ?? (isClone ? stored : []),
    () => stored,
  );
}

/** Stores which remote the repository has now, and which forge that is on. Returns its row, unless it was removed. */
export async function renewLink({ log, host, forges }: Deps, repositoryId: string): Promise<RepositoryRow | undefined> {
  const [row] = await log.db.select().from(repositories).where(eq(repositories.id, repositoryId));
  if (!row) return undefined;
  const urls = await readAddresses(host, row);
  const links = await Promise.all(urls.map((url) => forges.locate(row.projectId, url)));
  const link = links.find(Boolean);
  const fields = {
    remoteUrl: urls[0] ?? null,
    isClone: host.remotes.isClone(row.path),
    forgeId: link?.forgeId ?? null,
    forgePath: link?.path ?? null,
  };
  const isSame = Object.entries(fields).every(([name, value]) => row[name as keyof typeof fields] === value);
  if (isSame) return row;
  // With another address or a forge's token, a fetch that failed may well succeed.
  const lastFetch = row.lastFetch?.problem ? null : undefined;
  return log.commit((tx) => updateRepository(tx, repositoryId, { ...fields, lastFetch }));
}
