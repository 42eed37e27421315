import { eq } from 'drizzle-orm';
import { AppError } from '@/domain/error';
import type { Db } from '../db/database';
import { forges } from '../db/schema/forges';
import type { ForgePoller } from './forge-poller';
import type { Forges } from './forges';
import { repositoriesOn } from './linked-repositories';
import { isAuthentic, isEcho, readEvent, repositoryPathOf, type WebhookDelivery } from './webhook-delivery';

interface Dependencies {
  db: Db;
  forges: Forges;
  forgePoller: ForgePoller;
}

export const forgedWebhook = () =>
  new AppError(
    'unauthorized',
    'This webhook’s address or secret is wrong. Copy both again from Taskproof’s Settings, under Connections.',
  );

/** Nothing that a delivery says is stored or believed. It only makes a repository's poll due. */
export async function receiveWebhook(deps: Dependencies, forgeId: string, delivery: WebhookDelivery) {
  const [forge] = await deps.db.select().from(forges).where(eq(forges.id, forgeId));
  // A key that cannot be read is told in Settings. Its path is not for a stranger.
  const secret = forge && (await deps.forges.cipher.webhookSecret(forge.id).catch(() => null));
  if (!forge || !secret || !isAuthentic(forge.kind, secret, delivery)) throw forgedWebhook();

  const event = readEvent(delivery);
  if (isEcho(event, forge.login)) return { result: 'own_write' };
  const path = repositoryPathOf(event);
  const named = (await repositoriesOn(deps.db, forge.id)).filter((repository) => repository.path === path);
  for (const { repositoryId } of named) deps.forgePoller.markDue(repositoryId);
  return { result: named.length > 0 ? 'poll_due' : 'not_followed' };
}
