import { randomBytes, scrypt, timingSafeEqual } from 'node:crypto';
import { KeyedQueue } from '@/common/keyed-queue';

interface Cost {
  N: number;
  r: number;
  p: number;
}

const COST: Cost = { N: 2 ** 15, r: 8, p: 3 };
/** Release 0.1.0 stored `scrypt:SALT:KEY`, without the cost. */
const UNRECORDED_COST: Cost = { N: 2 ** 15, r: 8, p: 3 };

/** scrypt shares Node's four threads with all reading of files, so it gets one of them. */
const hashing = new KeyedQueue();

function derive(password: string, salt: string, cost: Cost) {
  const options = { ...cost, maxmem: 256 * cost.N * cost.r };
  const work = () =>
    new Promise<Buffer>((resolve, reject) =>
      scrypt(password.normalize('NFKC'), salt, 32, options, (error, key) => (error ? reject(error) : resolve(key))),
    );
  return hashing.run('scrypt', work);
}

/** As `scrypt:SALT:KEY:N:r:p`, so that a later release can raise the cost. */
export async function hashPassword(password: string) {
  const salt = randomBytes(16).toString('hex');
  const key = await derive(password, salt, COST);
  return ['scrypt', salt, key.toString('hex'), COST.N, COST.r, COST.p].join(':');
}

/** Takes as long without a hash as with one, so the reply's timing does not tell who has an account. */
export async function passwordMatches(password: string, hash: string | null | undefined) {
  if (!hash) {
    await derive(password, '', COST);
    return false;
  }
  const [, salt = '', expected = '', N, r, p] = hash.split(':');
  const cost = N ? { N: Number(N), r: Number(r), p: Number(p) } : UNRECORDED_COST;
  return timingSafeEqual(await derive(password, salt, cost), Buffer.from(expected, 'hex'));
}
