// What a repository of its own takes from the real one, besides objects. A runner is told this with each request.
import type { HostContext } from '../context';
import type { CheckoutRef } from '../host';
import type { RepositorySeed } from './seed';

export interface LentRepository {
  seed: RepositorySeed;
  /** The ignored files that a new checkout gets. They lie in the mirror's folder. */
  copied: string[];
}

/** `commit` is the one that is about to be checked out, if any. */
export const readSeed = async ({ workers }: HostContext, { lent, repository, baseRef }: CheckoutRef, commit?: string) =>
  lent?.seed ?? workers.unconfined.readRepositorySeed(repository, baseRef, commit);

export const listCopiedFiles = async ({ workers }: HostContext, { lent, repository, copyPatterns }: CheckoutRef) =>
  lent?.copied ?? workers.unconfined.findIgnoredToCopy(repository, copyPatterns);
