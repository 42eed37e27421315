import type { Db } from './database';

const held = new WeakMap<Db, Set<string>>();

/** A row lock lasts until its transaction ends, so `lock` runs only the first time that a transaction needs it. */
export async function lockOnce(transaction: Db, key: string, lock: () => Promise<unknown>) {
  const keys = held.get(transaction) ?? new Set();
  held.set(transaction, keys);
  if (keys.has(key)) return;
  await lock();
  keys.add(key);
}
