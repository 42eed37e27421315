import { and, desc, eq, gt, lte, type SQL } from 'drizzle-orm';
import type { Clock } from '@/common/clock';
import { newId } from '@/common/id';
import { digest, newSecret } from '@/common/secret';
import { type Actor, requireBrowser } from '@/domain/access';
import { deviceName } from '@/domain/device-name';
import { AppError } from '@/domain/error';
import { limits } from '@/domain/limits';
import { phrase } from '@/domain/phrase';
import { devices } from '../db/schema/team';
import type { EventLog, Tx } from '../live/event-log';
import { voidLinks } from './links';

export const SIGN_IN_SECONDS = 90 * 24 * 60 * 60;
const SEEN_EVERY_MS = 10 * 60_000;

/** Signs a browser in, and returns its cookie's token. */
export async function addDevice(tx: Tx, userId: string, userAgent: string) {
  const { db, now } = tx;
  const token = newSecret();
  await db.delete(devices).where(and(eq(devices.userId, userId), lte(devices.expiresAt, now)));
  await db.insert(devices).values({
    id: newId('device'),
    tokenHash: digest(token),
    userId,
    name: deviceName(userAgent),
    createdAt: now,
    seenAt: now,
    expiresAt: new Date(now.getTime() + SIGN_IN_SECONDS * 1000),
  });
  return token;
}

export async function removeDevices(tx: Tx, where: SQL | undefined) {
  const removed = await tx.db.delete(devices).where(where).returning({ userId: devices.userId });
  for (const { userId } of removed) {
    // A pairing code that the removed device displayed would let it sign in again.
    await voidLinks(tx.db, userId, 'pairing');
    tx.raise('access_changed', { userId });
  }
  return removed.length;
}

/** The browsers that are signed in. */
export class Devices {
  constructor(
    private readonly log: EventLog,
    private readonly clock: Clock,
  ) {}

  async find(token: string) {
    const { db } = this.log;
    const now = this.clock.now();
    const [device] = await db
      .select()
      .from(devices)
      .where(and(eq(devices.tokenHash, digest(token)), gt(devices.expiresAt, now)));
    if (device && now.getTime() - device.seenAt.getTime() > SEEN_EVERY_MS) {
      await db.update(devices).set({ seenAt: now }).where(eq(devices.id, device.id));
    }
    return device;
  }

  async list(actor: Actor) {
    requireBrowser(actor);
    const rows = await this.log.db
      .select()
      .from(devices)
      .where(and(eq(devices.userId, actor.userId), gt(devices.expiresAt, this.clock.now())))
      .orderBy(desc(devices.seenAt), desc(devices.createdAt))
      .limit(limits.largestPage);
    return rows.map(({ id, name, seenAt }) => ({
      id,
      name,
      seenAt: seenAt.toISOString(),
      isThis: id === actor.deviceId,
    }));
  }

  async revoke(actor: Actor, id: string) {
    requireBrowser(actor);
    const own = and(eq(devices.id, id), eq(devices.userId, actor.userId));
    if ((await this.log.commit((tx) => removeDevices(tx, own))) === 0) {
      throw new AppError('not_found', phrase`You have no device ${id}. It may be signed out already.`);
    }
    return { id };
  }

  async signOut(token: string) {
    await this.log.commit((tx) => removeDevices(tx, eq(devices.tokenHash, digest(token))));
  }
}
