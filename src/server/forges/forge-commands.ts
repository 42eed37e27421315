import { and, eq } from 'drizzle-orm';
import { newId } from '@/common/id';
import { KeyedQueue } from '@/common/keyed-queue';
import { type Actor, requireRole } from '@/domain/access';
import { AppError, atField } from '@/domain/error';
import { type Forge, type ForgeWebhook, forgeNames } from '@/domain/forge';
import type { AddForgeInput, OwnTokenInput, RemoveForgeInput } from '@/domain/forge-input';
import { phrase } from '@/domain/phrase';
import type { Db } from '../db/database';
import { forges, personalForgeTokens } from '../db/schema/forges';
import { pullRequests } from '../db/schema/pull-requests';
import type { EventLog, Tx } from '../live/event-log';
import { commitOnce, earlierResult } from '../live/request-key';
import { lockMember } from '../team/members';
import { lockProject } from '../team/projects';
import { ForgeError } from './forge-error';
import type { ForgePoller } from './forge-poller';
import { isPersonalToken, listForges, publishForges, readForge, readForgeRow, readForgeRows } from './forge-rows';
import type { Forges } from './forges';

interface Dependencies {
  db: Db;
  log: EventLog;
  forges: Forges;
  forgePoller: ForgePoller;
  url: string;
  publicUrl: URL | undefined;
}

/** What a person can do with the project's forges and their own tokens. */
export class ForgeCommands {
  /** A token is encrypted for its row before the commit, so two additions of one address take turns. */
  private readonly additions = new KeyedQueue();

  constructor(private readonly deps: Dependencies) {
    deps.log.during('stopped_working', ({ projectId, userId }, tx) => this.dropTokensOf(tx, projectId, userId));
  }

  list(actor: Actor) {
    requireRole(actor, 'viewer');
    return listForges(this.deps.db, actor.projectId);
  }

  /** For an address that the project has already, this replaces the project's token. */
  async add(actor: Actor, input: AddForgeInput): Promise<Forge> {
    requireRole(actor, 'owner');
    const { db, log, forgePoller } = this.deps;
    const { projectId } = actor;
    const { kind, url, token } = input;
    const request = { projectId, operation: 'forges.add', input };
    const earlier = await earlierResult<Forge>(db, request);
    if (earlier) return earlier;

    return this.additions.run(`${projectId} ${url}`, async () => {
      const known = (await readForgeRows(db, projectId)).find((forge) => forge.url === url);
      if (known && known.kind !== kind) {
        throw atField(
          'url',
          new AppError('conflict', phrase`${url} was added as ${forgeNames[known.kind]}. Remove it first.`),
        );
      }
      const { login } = await this.deps.forges.accountOf({ kind, url }, token);
      const id = known?.id ?? newId('forge');
      const encryptedToken = await this.deps.forges.cipher.encrypt(token, { forgeId: id, url, userId: null });
      const added = await commitOnce(log, request, async (tx) => {
        await lockProject(tx, projectId);
        const account = { login, encryptedToken, problem: null };
        await tx.db
          .insert(forges)
          .values({ id, projectId, kind, url, createdAt: tx.now, ...account })
          .onConflictDoUpdate({ target: forges.id, set: account });
        await publishForges(tx, projectId);
        tx.raise('forges_changed', { projectId });
        return readForge(tx.db, projectId, id);
      });
      if (known?.problem) forgePoller.catchUp(id);
      return added;
    });
  }

  async remove(actor: Actor, input: RemoveForgeInput) {
    requireRole(actor, 'owner');
    const { projectId } = actor;
    const removed = await commitOnce(this.deps.log, { projectId, operation: 'forges.remove', input }, async (tx) => {
      await lockProject(tx, projectId);
      const { id, url } = await readForgeRow(tx.db, projectId, input.forgeId);
      const dropped = await tx.db.delete(pullRequests).where(eq(pullRequests.forgeId, id)).returning();
      tx.raise('pull_requests_dropped', { taskIds: dropped.map(({ taskId }) => taskId) });
      await tx.db.delete(forges).where(eq(forges.id, id));
      await publishForges(tx, projectId);
      tx.raise('forges_changed', { projectId });
      return { id, url };
    });
    this.deps.forges.forget(removed.id);
    return removed;
  }

  async setOwnToken(actor: Actor, input: OwnTokenInput): Promise<Forge> {
    requireRole(actor, 'member');
    const { db, log } = this.deps;
    const { projectId, userId } = actor;
    const { forgeId, token } = input;
    const request = { projectId, operation: `forges.setOwnToken ${userId}`, input };
    const earlier = await earlierResult<Forge>(db, request);
    if (earlier) return earlier;

    const forge = await readForgeRow(db, projectId, forgeId);
    const { login } = await this.deps.forges.accountOf(forge, token);
    const encryptedToken = await this.deps.forges.cipher.encrypt(token, { forgeId, url: forge.url, userId });
    return commitOnce(log, request, async (tx) => {
      await lockProject(tx, projectId);
      // The person or the forge may have gone while the token was being checked.
      requireRole({ ...actor, role: (await lockMember(tx, projectId, userId)).role }, 'member');
      await readForgeRow(tx.db, projectId, forgeId);
      const account = { login, encryptedToken, problem: null };
      await tx.db
        .insert(personalForgeTokens)
        .values({ projectId, forgeId, userId, ...account })
        .onConflictDoUpdate({ target: [personalForgeTokens.forgeId, personalForgeTokens.userId], set: account });
      await publishForges(tx, projectId);
      return readForge(tx.db, projectId, forgeId);
    });
  }

  async removeOwnToken(actor: Actor, input: RemoveForgeInput): Promise<Forge> {
    requireRole(actor, 'member');
    const { projectId, userId } = actor;
    const request = { projectId, operation: `forges.removeOwnToken ${userId}`, input };
    const forge = await commitOnce(this.deps.log, request, async (tx) => {
      await lockProject(tx, projectId);
      const { id } = await readForgeRow(tx.db, projectId, input.forgeId);
      await tx.db.delete(personalForgeTokens).where(isPersonalToken(id, userId));
      await publishForges(tx, projectId);
      return readForge(tx.db, projectId, id);
    });
    this.deps.forges.forget(forge.id, userId);
    return forge;
  }

  /** Tries the project's token and the caller's own, and polls. What is wrong is in the forge that it returns. */
  async check(actor: Actor, forgeId: string): Promise<Forge> {
    requireRole(actor, 'member');
    const { db, forgePoller } = this.deps;
    const { projectId, userId } = actor;
    const tryTokenOf = (holder: string | null) =>
      this.deps.forges
        .call({ projectId, userId: holder }, forgeId, (client) => client.account())
        .then(
          () => null,
          (error) => (error instanceof ForgeError ? error : Promise.reject(error)),
        );

    const { personalTokens } = await readForge(db, projectId, forgeId);
    const hasOwnToken = personalTokens.some((token) => token.userId === userId);
    const [failure] = await Promise.all([tryTokenOf(null), hasOwnToken && tryTokenOf(userId)]);
    if (!failure) await forgePoller.pollForge(forgeId);
    const forge = await readForge(db, projectId, forgeId);
    if (failure && !forge.problem) throw failure;
    return forge;
  }

  async webhook(actor: Actor, forgeId: string): Promise<ForgeWebhook> {
    requireRole(actor, 'owner');
    const { db, url, publicUrl } = this.deps;
    const { id } = await readForgeRow(db, actor.projectId, forgeId);
    const secret = await this.deps.forges.cipher.webhookSecret(id);
    if (!secret) {
      throw new AppError(
        'precondition',
        phrase`The key that the secret comes from is missing. Enter the token again first.`,
      );
    }
    return { url: new URL(`/webhooks/${id}`, publicUrl ?? url).href, secret, isPublic: publicUrl !== undefined };
  }

  private async dropTokensOf(tx: Tx, projectId: string, userId: string) {
    const dropped = await tx.db
      .delete(personalForgeTokens)
      .where(and(eq(personalForgeTokens.projectId, projectId), eq(personalForgeTokens.userId, userId)))
      .returning({ forgeId: personalForgeTokens.forgeId });
    for (const { forgeId } of dropped) this.deps.forges.forget(forgeId, userId);
    if (dropped.length > 0) await publishForges(tx, projectId);
  }
}
