import { and, eq, gt, inArray, or, type SQL } from 'drizzle-orm';
import type { Logger } from 'pino';
import { generateVAPIDKeys } from 'web-push';
import { Alarm, type Clock } from '@/common/clock';
import type { Environment } from '@/common/environment';
import { digest } from '@/common/secret';
import { type Actor, requireBrowser } from '@/domain/access';
import { AppError, messageOf } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import type { PushMessage } from '@/domain/push-reason';
import type { PushSubscriptionInput } from '@/domain/team-input';
import { type Db, only } from '../db/database';
import { devices, pushKeys, pushSubscriptions } from '../db/schema/team';
import { firstOwner } from '../team/accounts';
import { postPush, requirePushService } from './push-service';

const RETRY_MS = [10_000, 60_000];

type Message = Omit<PushMessage, 'locale'>;

type Subscription = typeof pushSubscriptions.$inferSelect;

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
    const [own] = await this.subscriptions(eq(devices.id, actor.deviceId));
    if (!own) throw new AppError('precondition', phrase`Turn notifications on for this device first.`);
    const status = await this.post(own, 'test', message).catch((error) => {
      throw new AppError(
        'unavailable',
        phrase`The server cannot reach this browser’s push service (${messageOf(error)}).`,
      );
    });
    if (status >= 300) {
      throw new AppError(
        'unavailable',
        phrase`The push service answered ${status}. Turn notifications off and on again.`,
      );
    }
  }

  /** A message replaces an older one on the same topic, whether that waits here to be tried again or at the push service. */
  send(topic: string, recipients: () => Promise<string[]>, message: Message) {
    const find = async () => this.subscriptions(inArray(devices.userId, await recipients()));
    return this.deliver(topic, find, message, RETRY_MS);
  }

  close() {
    this.closing.abort();
    for (const retry of this.retries.values()) retry.clear();
  }

  /** Recipients are looked up again for each retry: someone may have been removed, or have opened the task. */
  private async deliver(
    topic: string,
    find: () => Promise<Subscription[]>,
    message: Message,
    [wait, ...later]: number[],
  ) {
    this.retries.get(topic)?.clear();
    this.retries.delete(topic);
    const failedDeviceIds = new Set<string>();
    const tryOne = async (subscription: Subscription) => {
      const { deviceId } = subscription;
      const outcome = await this.post(subscription, topic, message).catch(messageOf);
      if (Number(outcome) < 300) return;
      this.deps.logger.warn({ deviceId, outcome }, 'A push was not taken');
      if (typeof outcome === 'string' || outcome === 429 || outcome >= 500) failedDeviceIds.add(deviceId);
    };
    await Promise.all((await find()).map(tryOne));
    if (failedDeviceIds.size === 0 || wait === undefined || this.closing.signal.aborted) return;
    const findFailed = async () => (await find()).filter(({ deviceId }) => failedDeviceIds.has(deviceId));
    const retry = new Alarm(this.deps.clock);
    this.retries.set(topic, retry);
    retry.set(wait, () =>
      this.deliver(topic, findFailed, message, later).catch((error) =>
        this.deps.logger.warn({ err: error.cause ?? error }, 'Could not send a push'),
      ),
    );
  }

  private async post(subscription: Subscription, topic: string, message: Message) {
    const { db, publicUrl } = this.deps;
    // Push services want a way to reach whoever runs the server.
    const subject = publicUrl?.protocol === 'https:' ? publicUrl.origin : `mailto:${(await firstOwner(db)).email}`;
    const status = await postPush(
      subscription,
      { ...message, locale: subscription.locale },
      {
        vapidDetails: { ...(await this.keys()), subject },
        topic: digest(topic).slice(0, 32),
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
