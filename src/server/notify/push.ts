import { and, eq, gt, inArray, or, type SQL } from 'drizzle-orm';
import type { Logger } from 'pino';
import { generateVAPIDKeys } from 'web-push';
import { type Actor, requireBrowser } from '@/domain/access';
import { AppError, messageOf } from '@/domain/error';
import type { PushSubscriptionInput } from '@/domain/team-input';
import type { PushMessage } from '@/domain/turn';
import { Alarm, type Clock } from '../clock';
import { type Db, only } from '../db/database';
import { devices, pushKeys, pushSubscriptions } from '../db/schema/team';
import type { Environment } from '../process/environment';
import { digest } from '../secret';
import { firstOwner } from '../team/accounts';
import { postPush, requirePushService } from './push-service';

const RETRY_MS = [10_000, 60_000];

type Message = Omit<PushMessage, 'locale'>;

interface Deps {
  db: Db;
  clock: Clock;
  logger: Logger;
  env: Environment;
  publicUrl: URL | undefined;
}

/** Web push to the devices that asked for it. A subscription ends with its device's sign-in. */
export class Push {
  private readonly closing = new AbortController();
  private readonly retries = new Map<string, Alarm>();

  constructor(private readonly deps: Deps) {}

  async status(actor: Actor) {
    requireBrowser(actor);
    const [own] = await this.subscriptions(eq(devices.id, actor.deviceId));
    return { publicKey: (await this.keys()).publicKey, endpoint: own?.endpoint ?? null };
  }

  async subscribe(actor: Actor, input: PushSubscriptionInput) {
    requireBrowser(actor);
    requirePushService(input.endpoint, this.deps.env);
    const { deviceId } = actor;
    await this.deps.db.transaction(async (db) => {
      const { endpoint, deviceId: device } = pushSubscriptions;
      await db.delete(pushSubscriptions).where(or(eq(device, deviceId), eq(endpoint, input.endpoint)));
      await db
        .insert(pushSubscriptions)
        .values({ ...input, deviceId })
        .onConflictDoNothing();
    });
  }

  async unsubscribe(actor: Actor) {
    requireBrowser(actor);
    await this.deps.db.delete(pushSubscriptions).where(eq(pushSubscriptions.deviceId, actor.deviceId));
  }

  async test(actor: Actor) {
    requireBrowser(actor);
    const message = { reason: 'test', title: 'Taskproof', detail: '', path: '/settings/account' } as const;
    const status = await this.post(actor.deviceId, message).catch((error) => {
      throw new AppError('unavailable', `The server cannot reach this browser’s push service (${messageOf(error)}).`);
    });
    if (status === null) throw new AppError('precondition', 'Turn notifications on for this device first.');
    if (status >= 300) {
      throw new AppError('unavailable', `The push service answered ${status}. Turn notifications off and on again.`);
    }
  }

  async send(userIds: string[], message: Message) {
    const found = await this.subscriptions(inArray(devices.userId, userIds));
    await Promise.all(found.map(({ deviceId }) => this.deliver(deviceId, message, RETRY_MS)));
  }

  close() {
    this.closing.abort();
    for (const retry of this.retries.values()) retry.clear();
  }

  /** A newer message about the same page replaces one that waits to be tried again, here and at the push service. */
  private async deliver(deviceId: string, message: Message, [wait, ...later]: number[]) {
    const { clock, logger } = this.deps;
    const key = `${deviceId} ${message.path}`;
    this.retries.get(key)?.clear();
    this.retries.delete(key);
    const outcome = await this.post(deviceId, message).catch(messageOf);
    if (outcome === null || Number(outcome) < 300 || this.closing.signal.aborted) return;
    logger.warn({ deviceId, outcome }, 'A push was not taken');
    if (wait === undefined || (Number(outcome) < 500 && outcome !== 429)) return;
    const retry = new Alarm(clock);
    this.retries.set(key, retry);
    retry.set(wait, () => this.deliver(deviceId, message, later));
  }

  /** Null if the device has no subscription, or no longer. */
  private async post(deviceId: string, message: Message) {
    const { db, publicUrl } = this.deps;
    const [subscription] = await this.subscriptions(eq(devices.id, deviceId));
    if (!subscription) return null;
    // Push services want a way to reach whoever runs the server.
    const subject = publicUrl?.protocol === 'https:' ? publicUrl.origin : `mailto:${(await firstOwner(db)).email}`;
    const status = await postPush(
      subscription,
      { ...message, locale: subscription.locale },
      {
        vapidDetails: { ...(await this.keys()), subject },
        topic: digest(message.path).slice(0, 32),
        signal: this.closing.signal,
      },
    );
    const isGone = status === 404 || status === 410;
    if (isGone) await db.delete(pushSubscriptions).where(eq(pushSubscriptions.endpoint, subscription.endpoint));
    return status;
  }

  private subscriptions(where: SQL) {
    const { deviceId, endpoint, keys, locale } = pushSubscriptions;
    return this.deps.db
      .select({ deviceId, endpoint, keys, locale })
      .from(pushSubscriptions)
      .innerJoin(devices, eq(devices.id, deviceId))
      .where(and(where, gt(devices.expiresAt, this.deps.clock.now())));
  }

  /** In the database, so that subscriptions outlive a restore on another machine. */
  private async keys() {
    const { db } = this.deps;
    const read = () => db.select({ publicKey: pushKeys.publicKey, privateKey: pushKeys.privateKey }).from(pushKeys);
    const [known] = await read();
    if (known) return known;
    await db
      .insert(pushKeys)
      .values({ id: 'vapid', ...generateVAPIDKeys() })
      .onConflictDoNothing();
    return only(await read());
  }
}
