import { and, asc, eq, sql } from 'drizzle-orm';
import { AppError } from '@/domain/error';
import type { ForgeKind, ForgeLink } from '@/domain/forge';
import { findIssueAddress, hostOfIssueLink, type IssueAddress } from '@/domain/issue-link';
import { phrase } from '@/domain/phrase';
import { type Db, only } from '../db/database';
import { forges } from '../db/schema/forges';
import { repositories } from '../db/schema/workspaces';

export interface Source extends IssueAddress {
  projectId: string;
  forgeKind: ForgeKind;
}

/** Forges take a repository's name in any letter case. */
export const isLinkedTo = ({ projectId, forgeId, path }: ForgeLink & { projectId: string }) =>
  and(
    eq(repositories.projectId, projectId),
    eq(repositories.forgeId, forgeId),
    eq(sql`lower(${repositories.forgePath})`, path.toLowerCase()),
  );

/** The project's copy of a forge's repository. Of several copies, always the same one. */
export async function findLinkedRepository(db: Db, link: ForgeLink & { projectId: string }) {
  const { id, name, path, forgePath } = repositories;
  const [repository] = await db
    .select({ id, name, path, forgePath })
    .from(repositories)
    .where(isLinkedTo(link))
    .orderBy(asc(repositories.path))
    .limit(1);
  return repository ?? null;
}

/** What a pasted address names on one of the project's forges. It asks no forge, and refuses any other address. */
export async function findSource(db: Db, projectId: string, pasted: string): Promise<Source> {
  const own = await db.select().from(forges).where(eq(forges.projectId, projectId));
  const address = findIssueAddress(pasted, own);
  if (address) {
    const { kind } = only(own.filter(({ id }) => id === address.forgeId));
    return { ...address, projectId, forgeKind: kind };
  }
  const host = hostOfIssueLink(pasted);
  if (!host) {
    throw new AppError(
      'validation',
      phrase`That is not the address of an issue or a pull request. Give one such as https://github.com/acme/shop/issues/12.`,
    );
  }
  throw new AppError(
    'precondition',
    phrase`${host} is not one of this project’s forges, so nothing was fetched. An owner can add the forge in Settings, or with "taskproof forge add".`,
  );
}

export const notOnForge = (name: string) =>
  new AppError(
    'precondition',
    phrase`${name} is on none of this project’s forges. An owner can add its forge in Settings.`,
  );
